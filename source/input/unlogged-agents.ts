// The coding agents that run in tmux panes and of which there is no log, as a timeline of their own.

import path from 'node:path';
import type {MachineTimelines} from '../crew/passes/sessions.ts';
import type {KnownProgram, UnloggedAgent} from '../processes/agent-scan.ts';
import {programs} from '../programs/registry.ts';
import {programCalled, unsupportedPrograms} from '../programs/unsupported.ts';
import type {Digest} from '../store/digest.ts';
import {groupBy} from '../store/maps.ts';
import type {AgentHistory, Profile, StateWithoutLog} from '../timeline/agent-history.ts';
import {latestProfile, newHistory, programWord} from '../timeline/agent-history.ts';
import type {BlockLists} from '../timeline/episode.ts';
import {byTable} from '../timeline/episode.ts';
import type {TimelineHost} from '../timeline/host.ts';
import {onHost} from '../timeline/host.ts';
import {seriesOf} from '../timeline/series.ts';
import {withPieceOfId} from '../timeline/short-id.ts';
import type {Timeline} from '../timeline/timeline.ts';
import {detailsOf} from '../timeline/vocabulary.ts';
import type {ProcessStatus} from '../tracking/process-report.ts';
import type {Request} from './finding/discovery.ts';
import {rootsOf} from './finding/roots.ts';

const states: Partial<Record<ProcessStatus, StateWithoutLog>> = {
	permission: 'permission',
	question: 'question',
	busy: 'working',
	idle: 'idle',
	menu: 'idle',
};

/** The programs to look for. `--format` leaves only the one that it names. */
export function knownPrograms(request: Request): KnownProgram[] {
	const readable = programs
		.filter((format) => request.formats.includes(format))
		.map((format) => ({
			...format.command,
			program: format.name,
			roots: rootsOf(format, request.extraRoots),
		}));
	if (request.formats.length === 1) return readable;
	return [...readable, ...unsupportedPrograms, ...(request.extraPrograms ?? []).map(programCalled)];
}

type OnMachine = {
	readonly identity: Digest;
	readonly unlogged: readonly UnloggedAgent[];
	readonly machine: Pick<MachineTimelines, 'host'>;
};

/** One for each machine that has such agents. `logged` have the names that are in use. */
export function timelinesOfUnlogged(
	machines: readonly OnMachine[],
	logged: readonly Timeline[],
): Timeline[] {
	// One machine may be reached under two names, or be this one.
	const routes = groupBy(
		machines.filter(({unlogged}) => unlogged.length > 0),
		({identity}) => identity,
	);
	return [...routes.values()].map((same) => {
		const {
			unlogged,
			machine: {host},
		} = same[0] as OnMachine;
		const others = logged.filter((timeline) => timeline.host?.name === host?.name);
		return timelineOf(unlogged, others, host);
	});
}

/** It has no episodes, and so raises no alarm and adds to no total. */
function timelineOf(
	agents: readonly UnloggedAgent[],
	others: readonly Timeline[],
	host: TimelineHost | undefined,
): Timeline {
	const nameOf = ({name, folder, program}: UnloggedAgent): string =>
		name || (folder && path.basename(folder)) || program;
	const names = [
		...agents.map(nameOf),
		...others.flatMap((timeline) =>
			[...timeline.agents.values()].map((each) => latestProfile(each).label),
		),
	];
	const histories = agents.map((agent): [string, AgentHistory] => {
		const name = nameOf(agent);
		const isShared = names.indexOf(name) !== names.lastIndexOf(name);
		const label = isShared ? withPieceOfId(name, String(agent.pid).slice(-4)) : name;
		const id = `${agent.program}-${agent.pid}`;
		return [host ? onHost(host.name, id) : id, historyOf(agent, label)];
	});
	return {
		scope: {project: '', format: 'processes'},
		host,
		blocks: byTable<BlockLists>(() => []),
		agents: new Map(histories),
		sprints: new Map(),
		recordedFrom: {},
		hasWork: () => false,
	};
}

function historyOf(agent: UnloggedAgent, label: string): AgentHistory {
	const {program, folder, status, pid, terminal, panes} = agent;
	// The clock may have been set back since the process started.
	const since = Math.min(agent.startedAt, Date.now());
	const profile: Profile = {
		label,
		program,
		aliases: [program, programWord(program) ?? program, ...(folder ? [path.basename(folder)] : [])],
		details: detailsOf({Folder: folder, Process: pid}),
	};
	return {
		...newHistory(since),
		isOnRoster: true,
		stateWithoutLog: states[status] ?? 'unknown',
		project: agent.project,
		profile: seriesOf([[since, profile]]),
		process: seriesOf([[since, {panes, pid, terminal}]]),
	};
}
