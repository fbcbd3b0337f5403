// The two parts of an item's file that are read: its front matter, and the times of its notes.
import {CORE_SCHEMA, load, YAMLException} from 'js-yaml';
import {parseTimestamp} from '../../text/timestamp.ts';
import {ParseError, UserError} from '../../text/user-error.ts';
import type {LogNote} from './item.ts';

const isFence = (line: string): boolean => line.trimEnd() === '---';

export function parseMarkdown(text: string): {frontMatter: unknown; notes: LogNote[]} {
	const lines = text.split(/\r\n?|\n/);
	const opening = lines.findIndex((line) => line.trim() === '---');
	const closing = lines.findIndex((line, index) => index > opening && isFence(line));
	if (closing < 0) throw new UserError('the front matter has no closing "---"; is it cut short?');
	return {
		frontMatter: parseYaml(lines.slice(opening + 1, closing).join('\n'), opening + 2),
		notes: notesIn(lines.slice(closing + 1)),
	};
}

function parseYaml(text: string, firstLine: number): unknown {
	try {
		// The default schema would turn an unquoted time into a Date, by rules of its own.
		return load(text, {schema: CORE_SCHEMA});
	} catch (error) {
		if (!(error instanceof YAMLException)) throw error;
		// The library's message quotes the text, and so may the end of its reason.
		const reason = error.reason.replace(/\s*["!:;].*/s, '');
		const line = error.mark ? firstLine + error.mark.line : undefined;
		const where = line ? ` at line ${line}` : '';
		throw new ParseError(`not valid YAML${where} (${reason}); does a value need quotes?`, line);
	}
}

/** `- <time>: [agent] text` or `- <time> [agent]: text`. The agent may be left out. */
const notePattern =
	/^\s{0,3}[-*] +(\d{4}-\d\d-\d\d[T ][\d:.,]*\d(?:Z|[+-][\d:]*\d)?):?(?: +\[([^\]]{1,80})\])?/i;

function notesIn(body: readonly string[]): LogNote[] {
	const notes: LogNote[] = [];
	let isInLog = false;
	for (const line of body) {
		if (/^##? /.test(line)) isInLog = /^## +log\s*$/i.test(line);
		const [, time, author] = (isInLog && notePattern.exec(line)) || [];
		const at = time === undefined ? undefined : parseTimestamp(time);
		if (at !== undefined) notes.push({at, author});
	}
	return notes.sort((a, b) => a.at - b.at);
}
