import type {Crew} from '../../crew/query/crew.ts';
import {unreadHosts} from '../../crew/query/host-status.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import {describeUnread, pathAndCause} from '../../crew/query/unread.ts';
import {nothingRecentNote} from '../../crew/query/view.ts';
import {unreadElsewhereNote} from '../../crew/totals/away.ts';
import {plainText} from '../../text/plain.ts';
import {plural} from '../../text/words.ts';

const said = new Set<string>();

/** Each warning is given once, though a command may open several sets of inputs. */
export function warn(text: string | undefined): void {
	if (!text || said.has(text)) return;
	said.add(text);
	process.stderr.write(`crew-top: ${plainText(text)}\n`);
}

export function warnOfSkipped({crew: {skipped}}: CrewQuery): void {
	if (skipped > 0) warn(`left out ${plural(skipped, 'bad row')}; crew-top check says why`);
}

export function warnOfHosts({hosts}: Crew): void {
	for (const host of unreadHosts(hosts)) warn(pathAndCause(host));
}

export function warnOfUnread(crew: Crew): void {
	warnOfHosts(crew);
	for (const source of describeUnread(crew.unreadFiles)) warn(`left out ${source}`);
}

/** For an output that goes to a file or a program, where the person may not see what it says. */
export function warnOfOmissions(query: CrewQuery): void {
	warnOfSkipped(query);
	warnOfUnread(query.crew);
	warn(unreadElsewhereNote(query.view));
	warn(nothingRecentNote(query.crew, query.view));
}
