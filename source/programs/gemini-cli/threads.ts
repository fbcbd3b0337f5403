// Whose chat a file is: a session's, or one of its sub-agents'.
import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {listOf, parseFields} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {withoutGz} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import {madeUpId} from '../../store/digest.ts';
import {minute} from '../../text/duration.ts';
import {parseTimestamp, timeOf} from '../../text/timestamp.ts';
import type {Thread} from '../../tracking/events.ts';
import {idStartOf, isSessionFile, projectOf, storeOf} from './files.ts';
import type {Header} from './lines.ts';
import {textIn} from './speakers.ts';

/** A sub-agent starts this soon after the reply that calls for it. */
const startsWithin = 5 * minute;

/** If the file's header is torn or cut off, its path has to tell. */
export function threadOf(file: string, header: Header | undefined, disk: Disk): Thread {
	const absolute = path.resolve(file);
	const store = storeOf(absolute);
	const {name, dir} = path.parse(withoutGz(absolute));
	const id = header?.sessionId ?? name.replace(/^session-.*-/, '');
	const common = {program: 'gemini-cli', folder: store && projectOf(store, disk)};
	const under = (session: string): Thread => {
		const ownId = id === session ? madeUpId(`${id} ${header?.startTime}`) : id;
		return {...common, session, subagent: {id: ownId, kind: 'agent', endsWithCall: true}};
	};
	if (path.basename(path.dirname(dir)) === 'chats' && header?.kind !== 'main') {
		return under(path.basename(dir));
	}
	if (header && hasParentsId(absolute, header, disk)) return under(id);
	// Nothing else names a sub-agent's parent, so any other stands alone.
	const isHeadless = header?.kind === 'subagent';
	return {...common, session: id, isHeadless, createdAt: timeOf(header?.startTime)};
}

/**
 * Older versions write a sub-agent's chat beside its parent's, under the same id. So they do with
 * the rest of a session after a compression, but that does not begin with a prompt in mid-turn.
 */
function hasParentsId(file: string, {sessionId, kind, startTime}: Header, disk: Disk): boolean {
	const start = timeOf(startTime);
	if (kind === 'main' || start === undefined) return false;
	const earlier = namesakesOf(file, disk)
		.map((each) => readChat(each, disk))
		.filter(({header}) => header.sessionId === sessionId && dateOf(header.startTime) < start);
	if (kind === 'subagent') return earlier.length > 0;
	if (!earlier.some(({messages}) => isInTurnAt(start, messages))) return false;
	return readChat(file, disk).messages[0]?.type !== 'gemini';
}

/** The other chats in the folder whose session id begins in the same way. */
function namesakesOf(file: string, disk: Disk): string[] {
	return disk
		.list(path.dirname(file))
		.filter(({name}) => isSessionFile(name) && idStartOf(name) === idStartOf(file))
		.flatMap((entry) => (entry.path === file ? [] : entry.path));
}

function readChat(file: string, disk: Disk): {header: JsonObject; messages: JsonObject[]} {
	const lines = [...disk.lines(file)].map((line) => line.trim());
	const document = parseFields(lines.join(''));
	const [header = {}, ...rest] = document.messages ? [document] : lines.map(parseFields);
	const messages = [...listOf(header.messages), ...rest];
	return {header, messages: messages.filter(({type}) => type === 'user' || type === 'gemini')};
}

/** An interrupt left no line then, so a turn that is never heard of again counts only briefly. */
function isInTurnAt(time: number, messages: readonly JsonObject[]): boolean {
	const last = messages.findLast(({timestamp}) => dateOf(timestamp) <= time);
	if (!last) return false;
	// The calls are added to their reply only when they return.
	const isAnswer = last.type === 'gemini' && !last.toolCalls && textIn(last) !== '';
	const goesOn =
		last !== messages.at(-1) ||
		listOf(last.toolCalls).some(({timestamp}) => dateOf(timestamp) > time);
	return !isAnswer && (goesOn || time - dateOf(last.timestamp) < startsWithin);
}

/** A missing time is neither before nor after any other. */
const dateOf = (value: unknown): number => parseTimestamp(textOf(value) ?? '') ?? Number.NaN;
