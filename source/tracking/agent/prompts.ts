// What a person says to an agent. The first prompt commissions a session, and the rest are nudges.

import {minute} from '../../text/duration.ts';
import type {RowId} from '../../timeline/episodes.ts';
import {commission, endOfTime, type NudgeManner, startOfTime} from '../../timeline/vocabulary.ts';
import type {LogRow, Prompt, Result, TrackingEvent} from '../events.ts';
import type {Recorder} from '../machine/recorder.ts';
import type {PendingCall, Turn} from '../machine/turn.ts';

/** The agent may still answer a command that has printed its own output, but not much later. */
const answersOutputWithin = 5 * minute;

export class Prompts {
	private readonly recorder: Recorder;
	private readonly turn: Turn;
	private isCommissioned: boolean;
	/** How a prompt would have come when the turn began, where the log marks the turn first. */
	private expected: NudgeManner | undefined;
	/** A command that the agent has not answered. */
	private command: {readonly row: TrackingEvent; expiresAt: number} | undefined;
	private interrupt: {readonly at: number; readonly mark: RowId} | undefined;
	private readonly withdrawable = new Map<number, RowId>();

	constructor(recorder: Recorder, turn: Turn, isCommissioned: boolean) {
		this.recorder = recorder;
		this.turn = turn;
		this.isCommissioned = isCommissioned;
	}

	get interruptedAt(): number {
		return this.interrupt?.at ?? startOfTime;
	}

	/** Acts on the events that are about prompts and leave the turn as it is. */
	read(event: TrackingEvent): void {
		const {action, at} = event;
		if (action.type === 'command') this.command = {row: event, expiresAt: endOfTime};
		else if (action.type === 'remark') this.record(event, at, action.kind, 'intervention');
		else if (action.type === 'command-output' && this.command) {
			// In mid-turn, what the agent says next belongs to the turn that was already on.
			const isInTurn = this.turn.phase === 'running';
			this.command.expiresAt = isInTurn ? startOfTime : at + answersOutputWithin;
		} else if (action.type === 'prompt-withdrawn') {
			const nudge = this.withdrawable.get(action.key);
			if (nudge !== undefined) this.recorder.tables.nudges.withdraw(nudge, at);
			this.withdrawable.delete(action.key);
		}
	}

	/** To be called before the turn that the log marks, whose prompt will follow. */
	expect(): void {
		this.expected = this.manner();
	}

	/** To be called before the prompt changes the turn. */
	deliver(row: TrackingEvent, {typedAt, key, joinsTurn, wasTypedInTurn}: Prompt): void {
		const {startedAt, outcome, isOn} = this.turn;
		const wasInTurn =
			typedAt !== undefined && typedAt > startedAt && typedAt < (outcome?.row.at ?? row.at);
		const manner =
			wasInTurn || wasTypedInTurn
				? 'intervention'
				: (this.expected ?? this.manner(joinsTurn && isOn));
		const nudge = this.record(wasInTurn ? {...row, at: typedAt} : row, row.at, 'prompt', manner);
		if (key !== undefined && nudge !== undefined) this.withdrawable.set(key, nudge);
		this.expected = undefined;
		this.dropCommand();
	}

	/** The agent has begun to answer. Returns whether that makes a prompt of a person's command. */
	answer({at}: LogRow): boolean {
		const command = this.command && at < this.command.expiresAt ? this.command.row : undefined;
		if (command) this.record(command, at, 'command', this.manner());
		this.expected = undefined;
		this.dropCommand();
		return command !== undefined;
	}

	dropCommand(): void {
		this.command = undefined;
	}

	markInterrupt(row: LogRow): void {
		this.interrupt = {at: row.at, mark: this.recorder.mark(row, 'interrupt', 'was interrupted')};
	}

	/**
	 * A person has decided on a call that now returns. A quick answer leaves no wait, and still shows
	 * that they were there. A slow call gets no mark, since its result does not say when they answered.
	 */
	markAnswer(row: LogRow, {call, row: asked}: PendingCall, {isRefused}: Result): void {
		if (row.at - asked.at >= minute) return;
		this.recorder.mark(row, 'answer', `had ${call.tool} ${isRefused ? 'refused' : 'approved'}`);
	}

	/** The last interrupt was the program's own, and none by the person. */
	withdrawInterrupt(): void {
		if (this.interrupt) this.recorder.tables.marks.withdraw(this.interrupt.mark);
		this.interrupt = undefined;
	}

	private manner(joinsTurn = false): NudgeManner {
		const {phase, outcome} = this.turn;
		return joinsTurn || phase === 'running' || outcome?.ending === 'interrupted'
			? 'intervention'
			: 'follow-up';
	}

	/** Returns the nudge, if it is one. `from` is when it became known. */
	private record(
		origin: TrackingEvent,
		from: number,
		kind: string,
		outcome: NudgeManner,
	): RowId | undefined {
		const {nudges, deliveries} = this.recorder.tables;
		const subject = this.recorder.subject;
		const note = {id: origin.id};
		const isNudge = this.isCommissioned || kind === 'approval' || kind === 'refusal';
		if (isNudge) return nudges.addPoint(origin.at, {subject, origin, from, kind, outcome, note});
		const to = {peer: subject.agent, sprint: subject.sprint};
		deliveries.addPoint(origin.at, {subject: to, origin, from, kind: commission, note});
		this.isCommissioned = true;
		return undefined;
	}
}
