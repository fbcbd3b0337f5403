// Whose line it is: the session's, or one of its sub-agents'.
import path from 'node:path';
import type {SourceFile} from '../../crew/facts.ts';
import type {Disk} from '../format.ts';
import {fieldsOf, parseFields} from '../sessions/fields.ts';
import type {Subagent, Thread} from '../sessions/steps.ts';
import {textOf} from '../shared/validation.ts';
import {type Line, textIn} from './lines.ts';

const housekeeping = /^a(compact|prompt_suggestion|side_question)-/;

export class Threads {
	readonly #file: SourceFile;
	readonly #disk: Disk;
	readonly #subagents = new Map<string, Subagent>();
	/** Version 1 writes sub-agents into the session's file, with no id: each line names the last. */
	readonly #chains = new Map<string, string>();
	#last: Thread | undefined;

	constructor(file: SourceFile, disk: Disk) {
		this.#file = file;
		this.#disk = disk;
	}

	of(line: Line): Thread {
		const last = this.#last;
		const session = line.sessionId || last?.session || path.parse(this.#file.path).name;
		const subagent = line.isSidechain ? this.#subagentOf(line) : undefined;
		const branch = line.gitBranch ?? last?.branch;
		const isHeadless = line.entrypoint ? line.entrypoint.startsWith('sdk') : last?.isHeadless;
		const isSame =
			session === last?.session &&
			subagent === last.subagent &&
			branch === last.branch &&
			isHeadless === last.isHeadless;
		if (isSame) return last;
		// The first folder stands: later ones only say where a shell has been.
		const folder = last?.folder ?? textOf(line.cwd);
		this.#last = {family: 'claude', session, subagent, folder, branch, isHeadless};
		return this.#last;
	}

	#subagentOf(line: Line): Subagent {
		const id = line.agentId || this.#chainOf(line);
		let subagent = this.#subagents.get(id);
		if (!subagent) {
			subagent = this.#introduce(id, line);
			this.#subagents.set(id, subagent);
		}
		return subagent;
	}

	#chainOf({uuid, parentUuid}: Line): string {
		const id = this.#chains.get(parentUuid ?? '') ?? (uuid || 'sidechain');
		if (uuid) this.#chains.set(uuid, id);
		return id;
	}

	#introduce(id: string, first: Line): Subagent {
		if (housekeeping.test(id) || textIn(fieldsOf(first.message).content) === 'Warmup') {
			return {id, standing: 'helper'};
		}
		const file = path.resolve(this.#file.path);
		if (!file.split(path.sep).includes('subagents')) return {id, standing: 'doubtful'};
		const metaFile = file.replace(/(\.jsonl)?$/, '.meta.json');
		const meta = parseFields([...this.#disk.lines(metaFile)].join('\n'));
		return {
			id,
			standing: 'agent',
			name: textOf(meta.name),
			role: textOf(meta.agentType),
			title: textOf(meta.description),
		};
	}
}
