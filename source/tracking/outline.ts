// Nearly all of a transcript is routine steps: the model writes, a tool is called, it returns. Once
// the agent has moved on, most of those say nothing of its state now. An *outline* is the events
// without them. It gives the same states, alarms and nudges for the present, and is good for nothing
// else: it has no tokens, and the gaps in its past look like stalls.
import {groupBy} from '../store/collections.ts';
import {type Digest, noDigest} from '../store/digest.ts';
import {hour} from '../text/duration.ts';
import type {Action, TrackingEvent} from './events.ts';

/** A run of one agent's routine steps. `before` and `after` are the events on either side of it. */
type Stretch = {
	readonly before: Action | undefined;
	after?: Action;
	readonly steps: TrackingEvent[];
	/** The index in `steps` after the first result that left no call pending. */
	firstIdle?: number;
	/** The index of the last output or call that came with no call pending. */
	lastStepFromIdle: number;
};

/** A longer gap in an outline could pass for the silent day after which a run is given up. */
const longestStretch = hour;

const aboutUsage = new Set<Action['type']>(['usage', 'partial-usage-replaced', 'bill', 'limits']);

export function outlineOf(events: readonly TrackingEvent[]): TrackingEvent[] {
	const steps = events.filter(({action}) => !aboutUsage.has(action.type));
	const byAgent = groupBy(steps, ({thread}) => thread.subagent?.id ?? thread.session);
	const leftOut = new Set([...byAgent.values()].flatMap(needlessSteps));
	return steps.filter((event) => !leftOut.has(event));
}

function needlessSteps(events: readonly TrackingEvent[]): TrackingEvent[] {
	const stretches = stretchesOf(events);
	const lastWholeTurn = stretches.findLastIndex(isWholeTurn);
	return stretches.flatMap((stretch, index) => {
		// The steps of a finished turn no longer matter once a later turn has finished.
		if (index < lastWholeTurn && isWholeTurn(stretch)) return stretch.steps;
		// At both indexes the agent is in its turn with no call pending, so all between them can go.
		return stretch.steps.slice(stretch.firstIdle ?? Infinity, stretch.lastStepFromIdle);
	});
}

function isWholeTurn({before, steps, after}: Stretch): boolean {
	const isAnswered = steps.some(({action}) => isFromModel(action));
	return before?.type === 'prompt' && isAnswered && after?.type === 'end';
}

function stretchesOf(events: readonly TrackingEvent[]): Stretch[] {
	const pending = new PendingCalls();
	let stretch: Stretch = {before: undefined, steps: [], lastStepFromIdle: 0};
	const stretches = [stretch];
	for (const event of events) {
		const {action, at} = event;
		const isFromIdle = pending.follow(action);
		if (!isRoutine(action) || at - (stretch.steps[0]?.at ?? at) > longestStretch) {
			stretch.after = action;
			stretch = {before: action, steps: [], lastStepFromIdle: 0};
			stretches.push(stretch);
			continue;
		}
		if (isFromIdle) stretch.lastStepFromIdle = stretch.steps.length;
		stretch.steps.push(event);
		if (action.type === 'result' && pending.isEmpty && stretch.steps.some(isCall))
			stretch.firstIdle ??= stretch.steps.length;
	}
	return stretches;
}

class PendingCalls {
	readonly #calls = new Set<Digest>();
	#response = noDigest;

	get isEmpty(): boolean {
		return this.#calls.size === 0;
	}

	/** Returns whether it is an output or a call that comes with no call pending. */
	follow(action: Action): boolean {
		const wasEmpty = this.isEmpty;
		if (action.type === 'result') this.#calls.delete(action.call);
		else if (action.type === 'end' || action.type === 'begin') this.#calls.clear();
		if (!isFromModel(action)) return false;
		// As in a Turn, a new response shows that all the calls before it have returned.
		if (action.response !== noDigest && action.response !== this.#response) this.#calls.clear();
		this.#response = action.response;
		if (action.type === 'call') this.#calls.add(action.call);
		return wasEmpty;
	}
}

const isFromModel = (action: Action): action is Extract<Action, {type: 'output' | 'call'}> =>
	action.type === 'output' || action.type === 'call';

const isCall = ({action}: TrackingEvent): boolean => action.type === 'call';

function isRoutine(action: Action): boolean {
	if (action.type === 'call') return !action.spawn && !action.waitsFor;
	if (action.type === 'result') return !action.child && !action.launch;
	return action.type === 'output' || action.type === 'progress' || action.type === 'command-ended';
}
