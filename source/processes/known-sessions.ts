import type {Timeline} from '../timeline/timeline.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import {withPieceOfId} from '../tracking/names.ts';
import type {KnownSession} from './observer.ts';

/** Every session and sub-agent of a coding agent that the timelines hold. */
export const knownSessions = (timelines: readonly Timeline[]): KnownSession[] =>
	timelines.flatMap(sessionsIn);

function sessionsIn(timeline: Timeline): KnownSession[] {
	const sessions = [...timeline.agents].flatMap(([id, {profile, since}]) => {
		const {program, session, parent, label, untitledLabel} = profile.at(endOfTime) ?? {};
		return program && session ? {id, program, session, parent, label, untitledLabel, since} : [];
	});
	if (sessions.length === 0) return [];
	const lastSigns = lastSignsIn(timeline);
	const running = timeline.index('runs').open({at: Date.now(), since: startOfTime});
	const atWork = new Set(running.map((row) => timeline.tables.runs.labelOf(row).agent));
	return sessions.map(({id, program, session, parent, label, untitledLabel, since}) => ({
		...session,
		program,
		hasParent: parent !== undefined,
		name: ownName(id, label, untitledLabel),
		since: session.createdAt ?? since,
		lastSign: lastSigns.get(id) ?? since,
		isAtWork: atWork.has(id),
	}));
}

/** The latest sign of each agent or of any below it. */
function lastSignsIn({agents}: Timeline): Map<string, number> {
	const latest = new Map<string, number>();
	for (const [id, {signs, since}] of agents) {
		const sign = signs.lastUpTo(endOfTime) ?? since;
		let each: string | undefined = id;
		while (each !== undefined && sign > (latest.get(each) ?? startOfTime)) {
			latest.set(each, sign);
			each = agents.get(each)?.profile.at(endOfTime)?.parent;
		}
	}
	return latest;
}

/** A session with no name of its own has the same label with titles and without. */
function ownName(id: string, label = '', untitledLabel = label): string | undefined {
	const piece = withPieceOfId('', id);
	const plain = (text: string): string =>
		text.endsWith(piece) ? text.slice(0, -piece.length) : text;
	return plain(label) === plain(untitledLabel) ? undefined : plain(label);
}
