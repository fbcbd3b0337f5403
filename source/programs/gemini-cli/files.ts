// Each project has a *store*, tmp/<slug>/. Sessions lie in its chats/, and sub-agents in chats/<parent>/.
import {createHash} from 'node:crypto';
import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import {withoutGz} from '../../parsing/search.ts';

export const isSessionFile = (name: string): boolean => /^session-.*\.jsonl?(\.gz)?$/.test(name);

/** A session's file name ends in the first eight characters of its id. */
export const idStartOf = (name: string): string => path.parse(withoutGz(name)).name.slice(-8);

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
