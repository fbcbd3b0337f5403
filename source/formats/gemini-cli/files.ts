// Each project has a *store*, tmp/<slug>/. Sessions lie in its chats/, and sub-agents in chats/<parent>/.
import {createHash} from 'node:crypto';
import path from 'node:path';
import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {Disk} from '../../parsing/format.ts';
import {withoutGz} from '../../parsing/search.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Thread} from '../../tracking/events.ts';
import type {Header} from './lines.ts';

export const isSessionFile = (name: string): boolean => /^session-.*\.jsonl?(\.gz)?$/.test(name);

export const storeOf = (file: string): string | undefined =>
	/^(.*\/tmp\/[^/]+)\/chats(\/[^/]+){1,2}$/.exec(file)?.[1];

/** Older versions name a store by this hash of the project's path. */
export const hashOf = (folder: string): string => createHash('sha256').update(folder).digest('hex');

/** The folder of the project whose store this is. No chat names it. */
export function projectOf(store: string, disk: Disk): string | undefined {
	const read = (file: string): string => [...disk.lines(path.join(store, file))].join('\n').trim();
	const marked = read('.project_root');
	if (marked) return marked;
	const name = path.basename(store);
	const slugs = Object.entries(fieldsOf(parseFields(read('../../projects.json')).projects));
	return slugs.find(([folder, slug]) => slug === name || hashOf(folder) === name)?.[0];
}

/** Whose chat the file is. If its header is torn or cut off, its path has to tell. */
export function threadOf(file: string, header: Header | undefined, disk: Disk): Thread {
	const absolute = path.resolve(file);
	const store = storeOf(absolute);
	const {name, dir} = path.parse(withoutGz(absolute));
	const id = header?.sessionId ?? name.replace(/^session-.*-/, '');
	const common = {program: 'gemini-cli', folder: store && projectOf(store, disk)};
	if (path.basename(path.dirname(dir)) === 'chats' && header?.kind !== 'main') {
		return {...common, session: path.basename(dir), subagent: {id, kind: 'agent'}};
	}
	// Only its folder names a sub-agent's parent, so one that lies elsewhere stands alone.
	const isHeadless = header?.kind === 'subagent';
	return {...common, session: id, isHeadless, createdAt: timeOf(header?.startTime)};
}
