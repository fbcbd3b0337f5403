// Whose line it is: the session's, or one of its sub-agents'.

import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {Origin, SourceFile} from '../../timeline/vocabulary.ts';
import type {SubagentFacts, Thread} from '../../tracking/events.ts';
import {type Line, leadName, textIn} from './lines.ts';

const internalIds = /^a(compact|prompt_suggestion|side_question)-/;

type State = {
	readonly subagents: Map<string, SubagentFacts>;
	/** Version 1 writes sub-agents into the session's file, with no id: each line names the last. */
	readonly chains: Map<string, string>;
	readonly embedded: Map<string, Thread>;
	last?: Thread;
};

export class Threads {
	readonly #file: SourceFile;
	readonly #disk: Disk;
	readonly #state: State;

	constructor(sink: Origin & Memory, disk: Disk) {
		this.#file = sink.file;
		this.#disk = disk;
		this.#state = sink.remember('threads', {
			subagents: new Map(),
			chains: new Map(),
			embedded: new Map(),
		});
	}

	of(line: Line): Thread {
		const last = this.#state.last;
		const session = line.sessionId || last?.session || path.parse(this.#file.path).name;
		const subagent = line.isSidechain ? this.#subagentOf(line) : undefined;
		const branch = line.gitBranch ?? last?.branch;
		const isHeadless = line.entrypoint ? line.entrypoint.startsWith('sdk') : last?.isHeadless;
		const teammate = last?.teammate ?? teammateOf(line);
		const isSame =
			teammate === last?.teammate &&
			session === last?.session &&
			subagent === last.subagent &&
			branch === last.branch &&
			isHeadless === last.isHeadless;
		if (isSame) return last;
		// The first folder stands: later ones only say where a shell has been.
		const folder = last?.folder ?? textOf(line.cwd);
		this.#state.last = {
			program: 'claude-code',
			session,
			subagent,
			teammate,
			folder,
			branch,
			isHeadless,
			isSynthetic: last?.isSynthetic ?? line.synthetic === true,
		};
		return this.#state.last;
	}

	/** The thread of a sub-agent whose lines are copied into the file of `parent`. */
	embedded(id: string, parent: Thread): Thread {
		return getOrCreate(this.#state.embedded, id, () => ({
			...parent,
			subagent: {id, kind: 'unconfirmed'},
		}));
	}

	#subagentOf(line: Line): SubagentFacts {
		const id = line.agentId || this.#chainOf(line);
		return getOrCreate(this.#state.subagents, id, () => this.#introduce(id, line));
	}

	#chainOf({uuid, parentUuid}: Line): string {
		const id = this.#state.chains.get(parentUuid ?? '') ?? (uuid || 'sidechain');
		if (uuid) this.#state.chains.set(uuid, id);
		return id;
	}

	#introduce(id: string, first: Line): SubagentFacts {
		const text = textIn(fieldsOf(first.message).content);
		if (internalIds.test(id) || text === 'Warmup') return {id, kind: 'internal'};
		const file = path.resolve(this.#file.path);
		const folders = path.dirname(file).split(path.sep);
		if (!folders.includes('subagents')) return {id, kind: 'unconfirmed'};
		const metaFile = file.replace(/(\.jsonl)?(\.gz)?$/, '.meta.json');
		const meta = parseFields([...this.#disk.lines(metaFile)].join('\n'));
		const isTeammate = text.startsWith('<teammate-message');
		return {
			id,
			kind: isTeammate ? 'teammate' : 'agent',
			name: textOf(meta.name ?? (isTeammate && meta.agentType)),
			workflow: folders.at(-2) === 'workflows' ? folders.at(-1) : undefined,
			role: textOf(meta.agentType),
			title: textOf(meta.description),
		};
	}
}

/** A lead's lines name its team too, but no agent in it. */
function teammateOf(line: Line): Thread['teammate'] {
	const [team, name] = [textOf(line.teamName), textOf(line.agentName)];
	return team && name && name !== leadName && !line.isSidechain ? {team, name} : undefined;
}
