import {checkFailed, unfinishedCompletion} from '../../sentinel/check-rules.ts';
import type {FindingEvidence} from '../../sentinel/findings.ts';
import {validationLoop} from '../../sentinel/review-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {scopeBreach} from '../../sentinel/scope-rule.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {type Item, rowAt} from './item.ts';

export function raiseFindings(harness: Harness, rules: Rules, item: Item, subject: Subject): void {
	const {closedAt, status, subtasks, deliverables = [], relatedFiles = []} = item;
	if (status === 'cancelled') return;
	const isOpen = closedAt === undefined;
	const [row, scope] = [rowAt(item, closedAt ?? item.changedAt), {work: item.id}];
	const raise = (concern: FindingEvidence | undefined): void =>
		harness.emit(row, {type: 'concern', scope, subject, concern, clearable: isOpen});

	raise(validationLoop(rules, item.reworks ?? 0));
	if (isOpen) {
		if (status === 'failed') raise(checkFailed('the contract failed validation'));
		harness.emit(item, {type: 'concerns-renewed', work: item.id});
		return;
	}
	const openSubtasks = subtasks ? subtasks.total - subtasks.done : 0;
	raise(unfinishedCompletion(status, openSubtasks));
	// Related files widen a scope, but alone they are only context.
	if (deliverables.length > 0) {
		const scope = [...deliverables, ...relatedFiles];
		raise(scopeBreach(scope, item.filesChanged ?? []));
	}
}
