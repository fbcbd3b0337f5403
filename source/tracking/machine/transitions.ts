// The first half of the state machine: what each thing in a log does to an agent's turn.
// states.ts is the second half, which adds what the process says and how long it has been silent.

/**
 * - `new`: it has had no turn.
 * - `running`: it is in a turn.
 * - `maybeOver`: it has written a last text or been woken, and the turn ends unless more follows.
 * - `presumedOver`: nothing marked the turn's end, but silence or an idle process implies it.
 * - `over`: the log marked the turn's end.
 * - `closed`: the session has ended.
 */
export type Phase = 'new' | 'running' | 'maybeOver' | 'presumedOver' | 'over' | 'closed';

/**
 * - `begin`: the log marks a new turn. `prompt`: a person or a parent speaks. `wake`: anything
 *   else speaks, and may get no answer.
 * - `output`, `text`: the model writes. A `text` may be its last. `moreOutput` and `moreText` are
 *   the same, but carry on from what the turn was doing when it seemed to end.
 * - `result`: a call returns. `progress`: other work is done. `retry`: a request is sent again.
 * - `finish`: the turn ends well. `abort`: it is interrupted, fails or is stopped.
 * - `silence`: the time at which the turn was expected to be over has passed.
 * - `close`: the session ends.
 */
export type Trigger =
	| 'begin'
	| 'prompt'
	| 'wake'
	| 'output'
	| 'text'
	| 'moreOutput'
	| 'moreText'
	| 'result'
	| 'progress'
	| 'retry'
	| 'finish'
	| 'abort'
	| 'silence'
	| 'close';

/** `start` begins a new turn, `advance` is progress in the same turn, and `end` ends it. */
export type Effect = 'start' | 'advance' | 'end';

type Transition = {readonly effect: Effect; readonly to: Phase};

const start = (to: Phase): Transition => ({effect: 'start', to});
const advance = (to: Phase): Transition => ({effect: 'advance', to});
const end = (to: Phase): Transition => ({effect: 'end', to});

const betweenTurns = {
	begin: start('running'),
	prompt: start('running'),
	output: start('running'),
	text: start('maybeOver'),
	moreOutput: start('running'),
};

const withinTurn = {
	begin: start('running'),
	output: advance('running'),
	text: advance('maybeOver'),
	moreOutput: advance('running'),
	moreText: advance('maybeOver'),
	result: advance('running'),
	finish: end('over'),
	abort: end('over'),
	silence: end('presumedOver'),
	close: end('closed'),
};

/** A trigger that a phase does not list changes nothing. */
export const transitions: Readonly<Record<Phase, Partial<Record<Trigger, Transition>>>> = {
	new: {...betweenTurns, wake: start('maybeOver'), abort: end('over'), close: end('closed')},
	// A prompt, a wake or a retry in mid-turn is no progress: it leaves the silence as it is.
	running: {...withinTurn, progress: advance('running')},
	maybeOver: {
		...withinTurn,
		prompt: start('running'),
		wake: advance('maybeOver'),
		retry: advance('running'),
	},
	presumedOver: {
		...betweenTurns,
		wake: start('maybeOver'),
		moreOutput: advance('running'),
		moreText: advance('maybeOver'),
		result: advance('running'),
		finish: end('over'),
		abort: end('over'),
		close: end('closed'),
	},
	over: {...betweenTurns, wake: start('maybeOver'), abort: end('over'), close: end('closed')},
	// A program that exits still logs the interrupts and notifications of what it stops.
	closed: betweenTurns,
};
