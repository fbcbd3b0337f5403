// A *turn* is one stretch of an agent's work, from a prompt to its answer. This class holds what
// the log has said of an agent's latest turn. It knows nothing of processes or of the timeline.

import {type Digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {type RunOutcome, startOfTime} from '../../timeline/vocabulary.ts';
import type {Call, End, LogRow, Settling, Wait} from '../events.ts';
import {Dialogs} from './dialogs.ts';
import {type Effect, type Phase, type Trigger, transitions} from './transitions.ts';

/** How far apart a log's line and a process's report of the same change may arrive. */
export const lag = 2 * second;

export type PendingCall = {
	readonly call: Call;
	readonly row: LogRow;
	/** When it was first seen to be running. */
	startedAt: number | undefined;
	/** A sub-agent has begun while it was first in line, as under a skill. */
	hasSubagent: boolean;
	/** The log has recorded a dialog for it. */
	hadDialog?: boolean;
	/** Its process was seen at a prompt for it. */
	wasAskedAbout?: boolean;
	/** Its result says that a person allowed or refused it. */
	wasAnswered?: boolean;
};

export const waitsForAgents = ({call, hasSubagent}: PendingCall): boolean =>
	hasSubagent || call.waitsFor === 'agents';

/** How a turn ended. `row` is dated at its end. */
export type Outcome = Omit<End, 'type' | 'ending'> & {
	readonly ending: RunOutcome;
	readonly row: LogRow;
	/** The agent gave its answer, and nobody has been to the session since. */
	readonly mayAlert: boolean;
};

export class Turn {
	phase: Phase = 'new';
	/** Counts the turns that something outside the agent began. */
	serial = 0;
	startedAt = startOfTime;
	lastProgress: LogRow | undefined;
	/** Missing while the turn is on. */
	outcome: Outcome | undefined;
	/** The calls that have no result yet, oldest first. */
	calls: PendingCall[] = [];
	/** When the oldest pending call came to the front, and so could start. */
	firstInLineSince = startOfTime;
	lastCall: Call | undefined;
	/** The call that returned last. If it was never seen running, it counts as started then. */
	lastReturned: (PendingCall & {readonly startedAt: number}) | undefined;
	readonly dialogs = new Dialogs();
	/** A question or a plan that is open until the next prompt. */
	request: {readonly reason: Wait['reason']; readonly row: LogRow} | undefined;
	retrying: 'retrying' | 'rate-limited' | undefined;
	/** How soon and how the turn ends after its last text, where the log tells. */
	settling: Settling | undefined;
	/** The model has written something in this turn. */
	isAnswered = false;
	/** The log has marked the end of a turn before, so it can be expected to do so again. */
	marksEnds = false;
	private response = noDigest;
	private returned: Map<Digest, PendingCall> | undefined;

	get isOn(): boolean {
		return this.phase === 'running' || this.phase === 'maybeOver';
	}

	/** Only a person can take it further: it failed, met a limit or was held. */
	get isStopped(): boolean {
		const ending = this.outcome?.ending;
		return ending === 'failed' || ending === 'rate-limited' || ending === 'held';
	}

	/** Makes the transition, and returns its effect. `outcome` is for triggers that end the turn. */
	apply(row: LogRow, trigger: Trigger, outcome?: Outcome): Effect | undefined {
		const transition = transitions[this.phase][trigger];
		if (!transition) return undefined;
		const {effect, to} = transition;
		this.phase = to;
		this.retrying = undefined;
		this.settling = undefined;
		this.outcome = effect === 'end' ? outcome : undefined;
		if (effect !== 'advance') this.dialogs.clear();
		if (effect === 'end') {
			// A turn that is only presumed over may yet get its results.
			if (to !== 'presumedOver') this.calls = [];
			this.marksEnds ||= trigger === 'finish';
			return effect;
		}
		this.lastProgress = row;
		if (effect === 'start') {
			if (trigger === 'begin' || trigger === 'prompt' || trigger === 'wake') this.serial++;
			if (this.request?.reason === 'plan') this.request = undefined;
			this.startedAt = row.at;
			this.isAnswered = false;
			this.calls = [];
			this.returned = undefined;
			this.lastCall = undefined;
			this.lastReturned = undefined;
		}
		return effect;
	}

	/** Takes up a turn that was presumed over, with its silence as it was. */
	resume(): void {
		if (this.lastProgress) this.apply(this.lastProgress, 'moreOutput');
	}

	/** The model has written part of a response. Returns the effect on the turn. */
	respond(row: LogRow, response: Digest, mayEnd: boolean): Effect | undefined {
		const isSame = response !== noDigest && response === this.response;
		// The model is asked again only once every call has its result, whether that was logged or not.
		if (response !== noDigest && !isSame) this.calls = [];
		// Calls may start only once the whole response is written.
		if (isSame) this.firstInLineSince = row.at;
		const isLate = !this.isAnswered || row.at - (this.outcome?.row.at ?? startOfTime) < lag;
		const carriesOn = isSame || (this.phase === 'presumedOver' && isLate);
		const isText = mayEnd && this.calls.length === 0;
		const triggers = carriesOn ? continuing : fresh;
		const effect = this.apply(row, isText ? triggers.text : triggers.other);
		this.response = response;
		this.isAnswered = true;
		return effect;
	}

	addCall(row: LogRow, call: Call): void {
		if (this.calls.length === 0) this.firstInLineSince = row.at;
		this.calls.push({call, row, startedAt: undefined, hasSubagent: false});
		this.lastCall = call;
	}

	openDialog(row: LogRow, dialog: Wait): void {
		const pending = dialog.call === undefined ? undefined : this.findCall(dialog.call);
		this.dialogs.open(row, dialog);
		if (!pending) return;
		pending.hadDialog = true;
		// Once the dialog is closed the call runs, so no further wait is to be guessed for it.
		pending.startedAt ??= row.at;
	}

	findCall(id: Digest): PendingCall | undefined {
		return this.calls.find(({call}) => call.call === id) ?? this.returned?.get(id);
	}

	/** A call that has returned stays pending until its result, but holds up no other. */
	startCall(at: number, id: Digest, hasReturned = false): void {
		const pending = this.findCall(id);
		if (!pending) return;
		pending.startedAt ??= at;
		if (!hasReturned) return;
		this.removeCall(at, id);
		this.returned ??= new Map();
		this.returned.set(id, pending);
	}

	/** Returns the call, if it was pending. */
	removeCall(at: number, id: Digest): Call | undefined {
		const pending = this.findCall(id);
		if (pending && pending === this.calls[0]) this.firstInLineSince = at;
		if (pending) this.lastReturned = {...pending, startedAt: pending.startedAt ?? at};
		this.calls = this.calls.filter((each) => each !== pending);
		this.returned?.delete(id);
		this.dialogs.closeForCall(at, id);
		return pending?.call;
	}
}

const fresh = {text: 'text', other: 'output'} as const;
const continuing = {text: 'moreText', other: 'moreOutput'} as const;
