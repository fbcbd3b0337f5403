// A rollout's first line, `session_meta`, says whose it is.
import validator from '../../../schemas/codex.schema.json?validator';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {firstRowOf} from '../../parsing/search.ts';
import {type Optional, textOf} from '../../parsing/validation.ts';
import {remoteName} from '../../text/git-remote.ts';
import type {Thread} from '../../tracking/events.ts';

export type Header = JsonObject & {readonly id: string} & Optional<{
		cwd: string;
		forked_from_id: string;
		subagent_history_start_ordinal: number;
	}>;

export const validHeader = validator<Header>('sessionMeta');

/** What every thread of Codex's has in common. */
export const codexThread = {program: 'codex', recordsHolds: true} as const;

export function readHeader(file: string, disk: Disk): Header | undefined {
	const {type, payload} = firstRowOf(file, disk);
	return type === 'session_meta' && validHeader(payload) ? payload : undefined;
}

export function threadOf(header: Header): Thread {
	const {subagent: origin, internal} = fieldsOf(header.source);
	const spawn = fieldsOf(fieldsOf(origin).thread_spawn);
	const parent = textOf(spawn.parent_thread_id ?? header.parent_thread_id);
	const common = {
		...codexThread,
		folder: textOf(header.cwd),
		branch: textOf(fieldsOf(header.git).branch),
		remote: remoteName(textOf(fieldsOf(header.git).repository_url)),
		isSynthetic: header.synthetic === true,
	} as const;
	if (!parent || parent === header.id) {
		const isHeadless =
			Boolean(origin ?? internal) || header.source === 'exec' || header.source === 'mcp';
		return {...common, session: header.id, isHeadless};
	}
	// Codex also starts threads of its own, to compact a context or to judge an approval.
	const isInternal = origin !== undefined && origin !== 'review' && !spawn.parent_thread_id;
	return {
		...common,
		session: parent,
		subagent: {
			id: header.id,
			kind: isInternal ? 'internal' : 'agent',
			name: textOf(spawn.agent_nickname ?? header.agent_nickname),
			role: textOf(spawn.agent_role ?? header.agent_role ?? origin),
		},
	};
}
