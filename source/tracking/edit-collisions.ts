// The Sentinel rule that watches all sessions at once: two of them are changing the same file.
import path from 'node:path';
import {editCollision, editsCollideWithin} from '../sentinel/conduct-rules.ts';
import {Findings} from '../sentinel/findings.ts';
import {getOrCreate} from '../store/collections.ts';
import type {Agent} from './agent/agent.ts';
import type {TrackingEvent} from './events.ts';

/** Each pair of sessions has a finding, so a crowd at one file would raise a quadratic number. */
const sessionsRemembered = 8;

export class EditCollisions {
	/** For each file, when each session last changed it, oldest first. A sub-agent counts as its session. */
	readonly #edits = new Map<string, Map<Agent, number>>();
	/** For each pair of sessions, so that a collision is one finding whichever of them edits again. */
	readonly #findings = new Map<string, Findings>();

	/** To be called before the agent reads the event, while its call is still pending. */
	read(agent: Agent, event: TrackingEvent): void {
		const {action, thread} = event;
		// A call that failed or was refused has changed nothing.
		if (action.type !== 'result' || action.failure) return;
		const call = agent.turn.findCall(action.call)?.call;
		if (!call?.changesFiles) return;
		for (const file of call.paths ?? []) {
			if (thread.folder !== undefined || path.isAbsolute(file))
				this.#noteEdit(agent.root, path.resolve(thread.folder ?? '/', file), event);
		}
	}

	#noteEdit(session: Agent, file: string, event: TrackingEvent): void {
		const edits = getOrCreate(this.#edits, file, () => new Map<Agent, number>());
		edits.delete(session);
		for (const [other, editedAt] of edits) {
			const gap = event.at - editedAt;
			if (gap > editsCollideWithin) edits.delete(other);
			else if (other.machine.isAtWork(event.at)) this.#raise(session, other, file, event, gap);
		}
		if (edits.size >= sessionsRemembered) {
			const others = [...edits.keys()];
			const atRest = others.find(({machine}) => !machine.isAtWork(event.at));
			edits.delete(atRest ?? (others[0] as Agent));
		}
		edits.set(session, event.at);
	}

	#raise(session: Agent, other: Agent, file: string, origin: TrackingEvent, gap: number): void {
		const {timeline, rules} = session.project;
		const {at} = origin;
		const isSameProject = other.project === session.project;
		const pair = isSameProject ? [session.id, other.id].sort() : [session.id, other.id];
		const inProject = path.relative(timeline.scope.project, file);
		const concern = editCollision(inProject.startsWith('..') ? file : inProject, gap);
		const subject = {...session.recorder.ownSubject, peer: isSameProject ? other.id : undefined};
		const findings = getOrCreate(
			this.#findings,
			pair.join(' '),
			() => new Findings(timeline, rules),
		);
		findings.raise(concern, {at, subject, origin, about: file});
	}
}
