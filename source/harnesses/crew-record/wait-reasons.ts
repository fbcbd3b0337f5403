// A record holds a wait's reason as text, and crew-top 0.1.0 wrote each source's own words there.
import {type WaitNote, waitReasons} from '../../timeline/vocabulary.ts';

type Reason = Pick<WaitNote, 'reason' | 'isInferred' | 'detail'>;

const earlierWords = new Map<string, Reason>([
	['permission?', {reason: 'permission', isInferred: true}],
	['input', {reason: 'question'}],
	['answer', {reason: 'question'}],
	['approval', {reason: 'plan', detail: 'goal approval'}],
]);

/** A finished turn has no reason, so any text on one is a detail, such as "interrupted". */
export function readWaitReason(kind: string | undefined, text: string | undefined): Reason {
	if (kind !== 'waiting') return {reason: undefined, ...(text && {detail: text})};
	if (!text) return {reason: 'blocked'};
	const reason = waitReasons.find((known) => known === text);
	if (reason) return {reason};
	const questions = /^([\d,]+) questions?$/.exec(text)?.[1];
	if (questions) return {reason: 'question', detail: `${questions} pending`};
	return earlierWords.get(text) ?? {reason: 'blocked', detail: text};
}
