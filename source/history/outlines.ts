// Just enough of each kept session to count it, and to choose it by name, project or date.

import {least} from '../store/numbers.ts';
import type {Profile} from '../timeline/agent-history.ts';
import type {Label} from './file-names.ts';
import type {HistoryStore} from './history-store.ts';
import type {SessionFile} from './session-records.ts';

export type Outline = {
	readonly key: string;
	readonly id: string;
	readonly program: string;
	readonly start: number;
	readonly end: number;
	readonly folder: string | undefined;
	/** Its repository's main folder, else its own folder. */
	readonly project: string | undefined;
	/** Each of the profiles that it has had. */
	readonly profiles: readonly Profile[];
	/** Its transcript. */
	readonly file: string | undefined;
};

/** Every session in the history, whichever agent's folder it is from. */
export function outlinesIn({files}: HistoryStore): Outline[] {
	return [...files.entries.keys()].flatMap((key) => {
		const [latest] = [...files.read(key)]
			.map(([label, file]) => outlineOf(file, label))
			.filter((each) => each !== undefined)
			.sort((a, b) => Number(!a.file) - Number(!b.file) || b.end - a.end);
		return latest ?? [];
	});
}

function outlineOf({session, timeline}: SessionFile, {key, lastAt}: Label): Outline | undefined {
	if (!session) return undefined;
	const {agents = [], folder, kept, file} = timeline ?? {};
	const own = agents.find(({id}) => id === session.id);
	return {
		key,
		id: session.id,
		program: session.program,
		start: least([lastAt, ...agents.map(({since}) => since)]),
		end: lastAt,
		folder,
		project: kept?.repository?.project ?? folder,
		profiles: own?.profile.values.filter((each) => each !== null) ?? [],
		file,
	};
}
