import type {Inputs} from '../input/inputs.ts';
import {sum} from '../store/collections.ts';
import {plainText} from '../text/plain.ts';
import {plural} from '../text/words.ts';

const said = new Set<string>();

/** Each warning is given once, though a command may open several sets of inputs. */
export function warn(text: string | undefined): void {
	if (!text || said.has(text)) return;
	said.add(text);
	process.stderr.write(`crew-top: ${plainText(text)}\n`);
}

export function warnOfOmissions({reports}: Inputs): void {
	const skipped = sum(reports.map((report) => report.skipped));
	if (skipped > 0) warn(`left out ${plural(skipped, 'bad row')}; crew-top check says why`);
	const [unread, ...others] = reports.filter(({isUnread}) => isUnread);
	const more = others.length > 0 ? ` and ${plural(others.length, 'other file')}` : '';
	if (unread) warn(`left out ${unread.path} (${unread.trouble})${more}`);
}
