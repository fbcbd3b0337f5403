import {expect, test} from 'vitest';
import {figures, jsonAt, load} from '../../support/crew.ts';
import {minutes} from '../../support/rows.js';
import {fixture} from '../../support/scratch.ts';

test('a whole .agentic folder makes one crew', async () => {
	const json = jsonAt(await load(fixture('dinostack/.agentic')), minutes(40));
	expect(json.sources.map(({skipped}) => skipped)).toEqual([0, 0, 0, 0]);
	expect(figures(json)).toMatchObject({
		states: {engineer: 'stalled', skeptic: 'idle', investigator: 'idle'},
		open: ['checkout', 'search'],
		completed: 1,
		stalls: [1, 1],
		// Three spawns, and the one session that has only a total.
		tokens: [4 * 40, 1500 + 300 + 200 + 5000, 4 * 2000, 4 * 30_000],
	});
	expect(json.findings.by_kind).toEqual({
		check_failed: 2,
		critical_review: 1,
		protocol_drift: 1,
		repeated_failure: 1,
		review_missed: 1,
		scope_breach: 1,
	});
});
