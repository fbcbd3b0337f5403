import {formatCount} from '../../text/words.ts';
import type {WaitReason} from '../../timeline/vocabulary.ts';

export const running = 'RUNNING';
/** Where a parallel Builder ends. */
export const built = 'BUILT';

export const statusOf = (text: string | null | undefined): string | undefined =>
	text?.trim().toUpperCase() || undefined;

export const isDone = (status: string | undefined): boolean =>
	status === 'TASK_COMPLETE' || status === 'COMPLETE' || status === built;

/** `waiting for user` */
export const inWords = (name: string): string => name.toLowerCase().replaceAll('_', ' ');

export type Need = {readonly reason: WaitReason; readonly detail?: string | undefined};

/** What a person is needed for, if one is. A dependency or the resolver needs nobody. */
export function needOf(status: string | undefined, questions = 0): Need | undefined {
	if (status === 'WAITING_FOR_USER') {
		return {
			reason: 'question',
			detail: questions ? `${formatCount(questions)} pending` : undefined,
		};
	}
	if (status === 'AWAITING_GOAL_APPROVAL') return {reason: 'plan', detail: 'goal approval'};
	if (status === 'BLOCKED_HUMAN' || status === 'BLOCKED') return {reason: 'blocked'};
	if (status?.endsWith('REWORK_REQUIRED')) return {reason: 'blocked', detail: 'rework required'};
	if (!status?.startsWith('PAUSED')) return undefined;
	return {reason: 'blocked', detail: inWords(status.replace('_', ': '))};
}

/** Whether an event of this kind replies to a run that waited for it. */
export const isReply = (kind: string): boolean => /(^|_)(approval|answer)$/.test(kind);
