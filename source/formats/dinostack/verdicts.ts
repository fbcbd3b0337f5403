// What a skeptic's or a QA engineer's completion means for the work that it judged.
import {checkFailed} from '../../sentinel/check-rules.ts';
import type {Occasion} from '../../sentinel/findings.ts';
import {criticalReview, reviewLoop} from '../../sentinel/review-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import type {Completion, SpawnRow} from './rows.ts';
import {Flag, type Spawn, type Spawns} from './spawns.ts';
import {findingSubject, type Item, isReviewer, type WorkItems} from './work-items.ts';

type Court = {readonly rules: Rules; readonly spawns: Spawns; readonly items: WorkItems};

/** How the run ended, in the words of the feed. */
export function outcomeOf({signedOff, qaResult}: Completion): string {
	if (signedOff !== undefined) return signedOff ? 'signed off' : 'withheld sign-off';
	return qaResult ? `gave ${qaResult}` : 'finished';
}

export function judge(
	{rules, spawns, items}: Court,
	spawn: Spawn,
	item: Item,
	row: SpawnRow,
	{signedOff, criticalFindings, round, qaResult}: Completion,
): void {
	const {at} = row;
	const occasion = (): Occasion => ({
		at,
		origin: row,
		subject: findingSubject(items.subjectOf(item)),
		clearable: typeof item.id === 'string',
	});

	if (signedOff !== undefined || isReviewer(spawns.roleOf(spawn))) {
		if (!spawns.has(spawn, Flag.counted)) item.rounds++;
		if (round > 0) item.rounds = round;
		spawns.set(spawn, Flag.counted);
		item.withheld = signedOff === undefined ? item.withheld : !signedOff;
	}
	if (signedOff === true) {
		item.findings?.clear('critical_review', at);
		item.findings?.clear('review_loop', at);
	} else if (signedOff === false) {
		items.findingsOf(item).raise(criticalReview(item.rounds, criticalFindings), occasion());
		items.findingsOf(item).raise(reviewLoop(rules, item.rounds), occasion());
	}

	if (qaResult === 'PASS') item.findings?.clear('check_failed', at);
	else if (qaResult === 'FAIL' || qaResult === 'BLOCKED') {
		items.findingsOf(item).raise(checkFailed(`QA gave ${qaResult}`), occasion());
	}
}
