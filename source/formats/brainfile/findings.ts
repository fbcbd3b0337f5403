import type {Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {checkFailed, unfinishedCompletion} from '../../sentinel/check-rules.ts';
import {Findings} from '../../sentinel/findings.ts';
import {validationLoop} from '../../sentinel/review-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {scopeBreach} from '../../sentinel/scope-rule.ts';
import type {Item} from './item.ts';

export function raiseFindings(
	timeline: Timeline,
	rules: Rules,
	item: Item,
	subject: Subject,
): void {
	const {closedAt, status, subtasks, deliverables = [], relatedFiles = []} = item;
	if (status === 'cancelled') return;
	const findings = new Findings(timeline, rules);
	const isOpen = closedAt === undefined;
	const occasion = {at: closedAt ?? item.changedAt, subject, origin: item, clearable: isOpen};

	findings.raise(validationLoop(rules, item.reworks ?? 0), occasion);
	if (isOpen) {
		if (status === 'failed')
			findings.raise(checkFailed('the contract failed validation'), occasion);
		findings.keepOpen(item.at);
		return;
	}
	const openSubtasks = subtasks ? subtasks.total - subtasks.done : 0;
	findings.raise(unfinishedCompletion(status, openSubtasks), occasion);
	// Related files widen a scope, but alone they are only context.
	if (deliverables.length > 0) {
		const scope = [...deliverables, ...relatedFiles];
		findings.raise(scopeBreach(scope, item.filesChanged ?? []), occasion);
	}
}
