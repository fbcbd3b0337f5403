// What a skeptic's or a QA engineer's completion means for the work that it judged.

import {checkFailed} from '../../sentinel/check-rules.ts';
import type {FindingEvidence} from '../../sentinel/findings.ts';
import {criticalReview, reviewLoop} from '../../sentinel/review-rules.ts';
import type {FindingKind, Rules} from '../../sentinel/rules.ts';
import type {RunOutcome} from '../../timeline/vocabulary.ts';
import type {Completion, SpawnRow} from './rows.ts';
import {Flag, type Spawn, type Spawns} from './spawns.ts';
import {findingSubject, type Item, isReviewer, type WorkItems} from './work-items.ts';

type Context = {readonly rules: Rules; readonly items: WorkItems; readonly spawns: Spawns};

/** How the run ended, in the words of the feed. */
export function outcomeOf({signedOff, qaResult}: Completion): RunOutcome {
	if (signedOff !== undefined) return signedOff ? 'signed off' : 'withheld sign-off';
	return qaResult ? `gave ${qaResult}` : 'finished';
}

export function judge(
	{rules, items, spawns}: Context,
	spawn: Spawn,
	item: Item,
	row: SpawnRow,
	{signedOff, criticalFindings, round, qaResult}: Completion,
): void {
	const raise = (finding: FindingEvidence | undefined): void => {
		if (!finding) return;
		const [subject, clearable] = [findingSubject(item), typeof item.id === 'string'];
		items.findingsOf(item).raise(finding, {at: row.at, origin: row, subject, clearable});
	};
	const clear = (kind: FindingKind): void => item.findings?.clear(kind, row.at);

	if (signedOff !== undefined || isReviewer(spawns.roleOf(spawn))) {
		if (!spawns.has(spawn, Flag.counted)) item.rounds++;
		if (round > 0) item.rounds = round;
		spawns.set(spawn, Flag.counted);
		item.withheld = signedOff === undefined ? item.withheld : !signedOff;
	}
	if (signedOff === true) {
		clear('critical_review');
		clear('review_loop');
	} else if (signedOff === false) {
		raise(criticalReview(item.rounds, criticalFindings));
		raise(reviewLoop(rules, item.rounds));
	}

	if (qaResult === 'PASS') clear('check_failed');
	else if (qaResult === 'FAIL' || qaResult === 'BLOCKED') {
		raise(checkFailed(`QA gave ${qaResult}`));
	}
}
