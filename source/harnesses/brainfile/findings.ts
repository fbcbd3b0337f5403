import {checkFailed, unfinishedCompletion} from '../../sentinel/check-rules.ts';
import {validationLoop} from '../../sentinel/review-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {scopeBreach} from '../../sentinel/scope-rule.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import type {Item} from './item.ts';

export function raiseFindings(harness: Harness, rules: Rules, item: Item, subject: Subject): void {
	const {closedAt, status, subtasks, deliverables = [], relatedFiles = []} = item;
	if (status === 'cancelled') return;
	const isOpen = closedAt === undefined;
	const findings = harness.newFindings();
	const where = {at: closedAt ?? item.changedAt, origin: item, subject, clearable: isOpen};

	findings.raise(validationLoop(rules, item.reworks ?? 0), where);
	if (isOpen) {
		if (status === 'failed') findings.raise(checkFailed('the contract failed validation'), where);
		findings.keepOpen(item.at);
		return;
	}
	const openSubtasks = subtasks ? subtasks.total - subtasks.done : 0;
	findings.raise(unfinishedCompletion(status, openSubtasks), where);
	// Related files widen a scope, but alone they are only context.
	if (deliverables.length > 0) {
		const scope = [...deliverables, ...relatedFiles];
		findings.raise(scopeBreach(scope, item.filesChanged ?? []), where);
	}
}
