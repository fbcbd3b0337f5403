// The rule `edit_collision`: two sessions at work are changing the same file.

import path from 'node:path';
import {editCollision, editsCollideWithin} from '../../sentinel/conduct-rules.ts';
import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import type {Digest} from '../../store/digest.ts';
import {getOrCreate} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {partitionPoint} from '../../store/order.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Edit} from '../../timeline/session-timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {PlacedSession} from './sessions.ts';
import {Additions, inTimeOrder} from './sessions.ts';

/** Each pair of sessions has a finding, so a crowd at one file would raise a quadratic number. */
const sessionsRemembered = 8;

export const findCollisions = memoized((rules: Rules, ...sessions: PlacedSession[]): Additions => {
	const found = new Additions();
	/** For each file, when each session last changed it, oldest first. */
	const editors = new Map<Digest, Map<PlacedSession, number>>();
	/** For each pair of sessions, so that a collision is one finding whichever of them edits again. */
	const findings = new Map<string, Findings>();

	function raise(edit: Edit, session: PlacedSession, other: PlacedSession, gap: number): void {
		const {project} = session.place;
		const isSameProject = other.place.project === project;
		const pair = isSameProject ? [session.id, other.id].sort() : [session.id, other.id];
		const finding = editCollision(nameOfFile(edit, project), gap);
		const subject = {...edit.subject, peer: isSameProject ? other.id : undefined};
		const create = (): Findings => new Findings(found.tablesOf(session).findings, rules);
		getOrCreate(findings, pair.join(' '), create).raise(finding, {
			at: edit.at,
			subject,
			origin: edit,
			about: String(edit.pathId),
		});
	}

	for (const [edit, session] of inTimeOrder(
		sessions,
		({edits}) => edits,
		({at}) => at,
	)) {
		const recent = getOrCreate(editors, edit.pathId, () => new Map<PlacedSession, number>());
		recent.delete(session);
		for (const [other, editedAt] of recent) {
			const gap = edit.at - editedAt;
			if (gap > editsCollideWithin) recent.delete(other);
			else if (isAtWork(other, edit.at)) raise(edit, session, other, gap);
		}
		if (recent.size >= sessionsRemembered) {
			const others = [...recent.keys()];
			recent.delete(
				others.find((other) => !isAtWork(other, edit.at)) ?? (others[0] as PlacedSession),
			);
		}
		recent.set(session, edit.at);
	}
	return found;
});

function nameOfFile({path: file}: Edit, project: string): string {
	if (file === undefined) return 'a file';
	const inProject = path.relative(project, file);
	return inProject.startsWith('..') ? file : inProject;
}

/** It is in a turn or has sub-agents running. A last text does not count, though more may follow. */
function isAtWork(session: PlacedSession, at: number): boolean {
	const runs = ownRunsOf(session);
	const count = partitionPoint(runs.length, (index) => (runs[index] as Episode).start <= at);
	return at < (runs[count - 1]?.end ?? at);
}

const ownRunsOf = memoized(({id, episodes}: PlacedSession) =>
	episodes.runs.filter(({subject, until}) => subject.agent === id && until === endOfTime),
);
