// Which coding agent's folder a session's files lie in.

import path from 'node:path';
import type {SessionIdentity} from '../../history/session-records.ts';
import {compareText} from '../../store/order.ts';
import type {Files} from '../files/files.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';

export type AgentFolder = Omit<SessionIdentity, 'id'> & {
	/** A search found all of its files there. A session that was named is never kept. */
	readonly isFound: boolean;
};

/** A session that is in two agents' folders belongs to the first by name. */
export function agentFolderOf({logs}: TranscriptUnit, files: Files): AgentFolder | undefined {
	const folders = [...logs].map(({file: {path: name}, format}) => {
		const found = files.find(path.resolve(name))?.root;
		const root = found ?? format?.program?.rootOf(path.resolve(name));
		return root && format ? {root, program: format.name, isFound: found !== undefined} : undefined;
	});
	const [first] = folders.filter((each) => !!each).sort((a, b) => compareText(a.root, b.root));
	return first && {...first, isFound: folders.every((each) => each?.isFound)};
}
