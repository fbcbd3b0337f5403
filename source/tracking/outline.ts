// Nearly all of a transcript is routine steps: the model writes, a tool is called, it returns. Once
// the agent has moved on, those say nothing of its state now. An *outline* is the events without
// them. It gives the same states, alarms and nudges for the present, and nothing else is to be
// asked of it: it has no tokens, and its past has stalls that never happened.
import {getOrCreate} from '../store/collections.ts';
import {type Digest, noDigest} from '../store/digest.ts';
import type {Action, Thread, TrackingEvent} from './events.ts';

/** What is known of one session's or sub-agent's events. */
type Course = {
	/** The place of the last step that began with no call pending. All from there on is kept. */
	lastFreshStep: number;
	response: Digest;
	readonly pending: Set<Digest>;
	/** The agent's next step shows what it made of the event before, so that step is kept. */
	awaitsStep: boolean;
};

export function outlineOf(events: readonly TrackingEvent[]): TrackingEvent[] {
	const courses = new Map<string, Course>();
	const courseOf = ({session, subagent}: Thread): Course =>
		getOrCreate(courses, subagent?.id ?? session, () => ({
			lastFreshStep: 0,
			response: noDigest,
			pending: new Set(),
			awaitsStep: true,
		}));
	/** A call is kept with its result. */
	const keptCalls = new Set<Digest | undefined>();
	for (const [place, {thread, action}] of events.entries()) {
		follow(courseOf(thread), action, place);
		if (action.type === 'dialog') keptCalls.add(action.call);
	}
	return events.filter(({thread, action}, place) => {
		const course = courseOf(thread);
		if (action.type === 'usage' || action.type === 'limits') return false;
		const isKept = place >= course.lastFreshStep || matters(action, course, keptCalls);
		if (isKept && action.type === 'call') keptCalls.add(action.call);
		if (action.type === 'output' || action.type === 'call') course.awaitsStep = false;
		else if (isKept && action.type !== 'result') course.awaitsStep = action.type !== 'prompt';
		return isKept;
	});
}

function follow(course: Course, action: Action, place: number): void {
	const {pending} = course;
	if (action.type === 'result') pending.delete(action.call);
	if (action.type !== 'output' && action.type !== 'call') return;
	// As in a Turn, a new response shows that all the calls before it have returned.
	if (action.response !== noDigest && action.response !== course.response) pending.clear();
	course.response = action.response;
	if (pending.size === 0) course.lastFreshStep = place;
	if (action.type === 'call') pending.add(action.call);
}

function matters(action: Action, course: Course, keptCalls: Set<Digest | undefined>): boolean {
	switch (action.type) {
		case 'output':
			return course.awaitsStep;
		case 'call':
			return (
				Boolean(course.awaitsStep || action.spawn || action.waitsFor) || keptCalls.has(action.call)
			);
		case 'result':
			return Boolean(action.child ?? action.launch) || keptCalls.has(action.call);
		case 'progress':
		case 'command-ended':
			return false;
		default:
			return true;
	}
}
