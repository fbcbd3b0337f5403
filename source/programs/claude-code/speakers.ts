// Who wrote a `user` line that holds no tool result. Most are not the person's.

import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {type Digest, digest} from '../../store/digest.ts';
import type {Action, Ending} from '../../tracking/events.ts';
import {isAddedContext} from './lines.ts';

export type Speaker =
	| 'person'
	| 'interrupt'
	| 'command'
	| 'command output'
	| 'parent'
	| 'plan hand-over'
	/** A hook, a notification or another agent, which the model may answer. */
	| 'automatic'
	/** Text that Claude Code adds, which asks for no answer. */
	| 'generated';

type Test = (text: string, line: JsonObject) => unknown;

const begins =
	(pattern: RegExp): Test =>
	(text) =>
		pattern.test(text);

const originOf = (line: JsonObject): unknown => fieldsOf(line.origin).kind;

/** The first test that passes decides. A line that passes none is a person's prompt. */
const speakers: readonly (readonly [Test, Speaker])[] = [
	[(_, line) => line.planContent, 'plan hand-over'],
	[(_, line) => line.isMeta || line.isCompactSummary, 'generated'],
	[begins(/^\[Request interrupted by user/), 'interrupt'],
	[begins(/^<(command-name|command-message|bash-input)>/), 'command'],
	[(_, line) => originOf(line) === 'human', 'person'],
	[(_, line) => originOf(line), 'automatic'],
	[begins(/^Implement the following plan:/), 'plan hand-over'],
	[begins(/^Operation stopped by hook:/), 'generated'],
	[begins(/^(Stop hook feedback|<(task|agent)-notification>)/), 'automatic'],
	[(text) => text.includes('<teammate-message'), 'automatic'],
	[(_, line) => line.isSidechain, 'parent'],
	[begins(/^<(local-command-|bash-std(out|err)>)/), 'command output'],
	[(text) => holdsOnlyContext(text), 'generated'],
];

/** The editor's context and the tool's reminders may come with no words of the person's. */
function holdsOnlyContext(text: string): boolean {
	return isAddedContext(text) && /<\/(ide_\w+|system-reminder)>$/.test(text.trimEnd().slice(-100));
}

export function speakerOf(text: string, line: JsonObject): Speaker {
	return speakers.find(([test]) => test(text, line))?.[1] ?? 'person';
}

export const isExit = (command: string): boolean => /<command-name>\/(exit|quit)</.test(command);

/** A teammate gets its brief wrapped in a message from its lead. */
export const briefOf = (text: string): Digest =>
	digest(text.replace(/<\/?teammate-message[^>]*>/g, '').trim());

export function endingOfTask(status: unknown): Ending | undefined {
	if (typeof status !== 'string' || status === 'running' || status === 'pending') return undefined;
	if (status === 'completed') return 'finished';
	return status === 'failed' ? status : 'interrupted';
}

/** The background tasks whose end a text announces. */
export function notificationsIn(text: string): Action[] {
	const notifications = text.split(/<(?:task|agent)-notification>/).slice(1);
	return notifications.flatMap((notification): Action[] => {
		const task = /<(?:task|agent)-id>([\w-]{1,100})</.exec(notification)?.[1];
		const ending = endingOfTask(/<status>(\w+)</.exec(notification)?.[1]);
		// The id is copied, because V8 would keep the whole notification in memory for a slice of it.
		return task && ending ? [{type: 'background-ended', task: structuredClone(task), ending}] : [];
	});
}
