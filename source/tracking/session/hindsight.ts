// A log does not say when a permission prompt goes up, so at the time a wait can only be guessed.
// Later lines tell more: who answered, when the command began, how long the turn really worked.
// The guesses then give way to what those lines tell, in every view.

import {type Digest, noDigest} from '../../store/digest.ts';
import {getOrCreate} from '../../store/maps.ts';
import {shownUntil} from '../../timeline/episode.ts';
import type {Agent} from '../agent/agent.ts';
import type {Answer, LogRow, Result, TrackingEvent} from '../events.ts';
import {callIdOf} from '../events.ts';
import {reportsWaits} from '../machine/run-state.ts';
import {lag, type PendingCall, waitsForAgents} from '../machine/turn.ts';
import {type Correction, correct} from './corrections.ts';

/** A call that took long enough to have held a wait. */
type SlowCall = Correction & {
	/** `known` is a wait from start to end, `likely` had one of unknown length, `possible` may have. */
	readonly wait: 'known' | 'likely' | 'possible';
};

type Wait = Pick<Correction, 'start' | 'waited'>;

export class Hindsight {
	/** The slow calls of each process's current turn, those of its sub-agents included. */
	private readonly slowCalls = new Map<Agent, SlowCall[]>();
	private corrections: Correction[] = [];
	/** The time of the event that the corrections come from. */
	private at = 0;

	/** To be called before the agent reads the event, while its call is still pending. */
	read(agent: Agent, event: TrackingEvent): void {
		const {action} = event;
		this.at = event.at;
		// A process that reports its prompts has left nothing to guess.
		if (reportsWaits(agent.process) || reportsWaits(agent.processOwner.process)) return;
		if (action.type === 'result') this.readResult(agent, event, action);
		else if (action.type === 'output' || action.type === 'call') this.readMore(agent, action);
		else if (action.type === 'answer') this.readAnswer(agent, event, action);
		else if (action.type === 'progress' && action.command?.startedAt !== undefined) {
			// One call can run several commands, so each one's wait counts from the step before it.
			const {
				calls: [pending],
				firstInLineSince,
				lastProgress,
			} = agent.turn;
			const start = Math.max(firstInLineSince, lastProgress?.at ?? 0);
			if (pending) this.readCommand(agent, pending, start, action.command.startedAt);
		} else if (action.type === 'end' && action.workedFor !== undefined) {
			this.readTurnLength(agent, event, action.workedFor);
		}
	}

	/** To be called once the event's own effects are in the timeline. */
	write(): void {
		if (this.corrections.length === 0) return;
		for (const correction of this.corrections) correct(correction, this.at);
		this.corrections = [];
	}

	private readResult(
		agent: Agent,
		{at}: LogRow,
		{call: id, decidedBy, isRefused, ranFor}: Result,
	): void {
		const pending = agent.turn.findCall(id);
		// A recorded dialog is exact already.
		if (!pending || pending.hadDialog || waitsForAgents(pending)) return;
		const span = spanOf(agent, pending, at);
		if (at - span.start <= lag) return;
		const {waitsFor, isInstant, dueWithin = Infinity} = pending.call;
		// Until it was seen to start, or else all the time, the call may have stood at a prompt.
		const untilStart = (pending.startedAt ?? at) - span.start;
		const wasGuessed = untilStart > dueWithin && !agent.bypassesPermissions;
		if (waitsFor) this.remember({...span, wait: 'known', waited: at - span.start});
		else if (ranFor !== undefined) {
			if (pending.startedAt === undefined)
				this.readCommand(agent, pending, span.start, at - ranFor);
		} else if (decidedBy === 'rule') {
			if (wasGuessed) this.corrections.push({...span, waited: 0});
		} else if (decidedBy === 'person' && (isRefused || isInstant)) {
			const evidence = `a person ${isRefused ? 'refused' : 'approved'} ${span.tool}`;
			const whole = {...span, waited: at - span.start, evidence};
			this.corrections.push(whole);
			this.remember({...whole, wait: 'known'});
		} else if (decidedBy === 'person' || !agent.bypassesPermissions) {
			const isLikely = decidedBy === 'person' || wasGuessed;
			const wait = wasGuessed && isInstant ? 'known' : isLikely ? 'likely' : 'possible';
			this.remember({...span, wait, waited: untilStart});
		}
	}

	/** If the model was still writing the response, its first call had not yet been put to anyone. */
	private readMore(agent: Agent, {response}: {readonly response: Digest}): void {
		const [pending] = agent.turn.calls;
		if (!pending || response === noDigest || response !== pending.call.response) return;
		const span = spanOf(agent, pending, this.at);
		if (span.end - span.start > (pending.call.dueWithin ?? Infinity))
			this.corrections.push({...span, waited: 0});
	}

	private readAnswer(agent: Agent, origin: LogRow, {tool, since: start, isAllowed}: Answer): void {
		const end = origin.at;
		if (end - start <= lag) return;
		const evidence = `a person ${isAllowed ? 'approved' : 'refused'} ${tool}`;
		const subject = agent.recorder.subject;
		this.corrections.push({
			agent,
			subject,
			origin,
			tool,
			start,
			end,
			waited: end - start,
			evidence,
		});
	}

	/** The call could have begun its command at `couldStartAt`, and did so at `startedAt`. */
	private readCommand(
		agent: Agent,
		pending: PendingCall,
		couldStartAt: number,
		startedAt: number,
	): void {
		if (agent.bypassesPermissions) return;
		const span = {...spanOf(agent, pending, agent.machine.clock), start: couldStartAt};
		const delay = Math.min(startedAt, span.end) - couldStartAt;
		// It belongs to an earlier call, which left it running.
		if (delay < -lag) return;
		pending.startedAt ??= startedAt;
		const wasGuessed = span.end - couldStartAt > (pending.call.dueWithin ?? Infinity);
		if (delay <= lag && !wasGuessed) return;
		const waited = delay > lag ? delay : 0;
		this.corrections.push({...span, waited, evidence: 'its command began only after this wait'});
	}

	/** What the turn's own count leaves out went to prompts, most probably at its longest calls. */
	private readTurnLength(owner: Agent, {at}: LogRow, workedFor: number): void {
		const {startedAt} = owner.turn;
		const calls = (this.slowCalls.get(owner) ?? []).filter(({start}) => start >= startedAt);
		this.slowCalls.delete(owner);
		const leftOut = at - startedAt - workedFor;
		// Some versions count the waits in, and then the length tells nothing.
		if (leftOut <= lag) return;
		const reported = reportedSince(startedAt, owner, at);
		const waits: Wait[] = [...reported, ...calls.filter(({wait}) => wait === 'known')];
		const evidence = 'the agent does not count this time as work, so it was waiting';
		for (const call of calls.filter(({wait}) => wait !== 'known').sort(likeliestFirst)) {
			const unexplained = leftOut - timeCovered(waits);
			const isOwn = ({start}: Wait): boolean => call.start <= start && start < call.end;
			const explained = timeCovered(reported.filter(isOwn));
			const waited = unexplained > lag ? Math.min(explained + unexplained, call.waited) : 0;
			if (waited === 0 && call.wait === 'possible') return;
			const correction = {...call, waited, evidence};
			waits.push(correction);
			this.corrections.push(correction);
		}
	}

	private remember(call: SlowCall): void {
		const owner = call.agent.processOwner;
		const calls = getOrCreate(this.slowCalls, owner, () => []);
		if (calls[0] && calls[0].start < owner.turn.startedAt) calls.length = 0;
		calls.push(call);
	}
}

/** A call behind another can start only when that one returns. */
function spanOf(agent: Agent, pending: PendingCall, end: number): Omit<Correction, 'waited'> {
	const {call, row: origin} = pending;
	const start = Math.max(origin.at, agent.turn.firstInLineSince);
	return {
		agent,
		subject: agent.recorder.subject,
		origin,
		tool: call.tool,
		id: callIdOf(call),
		start,
		end,
	};
}

/** The prompts that the process was seen at, in a part of the turn for which it was watched. */
function reportedSince(time: number, {recorder}: Agent, at: number): Wait[] {
	recorder.writeEnded(at);
	return recorder.tables.waits
		.list()
		.filter(({note, start}) => note?.isReported && start >= time)
		.map((wait) => ({start: wait.start, waited: shownUntil(wait) - wait.start}));
}

const likeliestFirst = (a: SlowCall, b: SlowCall): number =>
	Number(b.wait === 'likely') - Number(a.wait === 'likely') || b.waited - a.waited;

/** Sub-agents can wait at the same time, which the turn's length leaves out only once. */
function timeCovered(waits: readonly Wait[]): number {
	let [covered, until] = [0, -Infinity];
	for (const {start, waited} of waits.toSorted((a, b) => a.start - b.start)) {
		covered += Math.max(0, start + waited - Math.max(start, until));
		until = Math.max(until, start + waited);
	}
	return covered;
}
