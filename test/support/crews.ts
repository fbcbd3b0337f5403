// Synthetic crews for the screen's tests, as crew events.
import {fixture} from './scratch.ts';

/** A Crew Record of eight agents, with a hold, a critical finding and a stall open at 02:05. */
export const night = fixture('crew-record/night.json');

export const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

export const commission = (work, to, more = {}) => ({
	at: minutesAgo(0),
	type: 'commissioned',
	work,
	to,
	...more,
});

export const criticalFinding = (agent, more = {}) => ({
	at: minutesAgo(0),
	type: 'finding',
	agent,
	kind: 'scope_breach',
	severity: 'critical',
	...more,
});

const crowd = [
	[
		'an-agent-whose-name-is-far-too-long-for-any-column',
		'Move every report to the new warehouse, one table at a time',
	],
	['設計担当', '検索インデックスを作り直す'],
	['🦀-porter', 'Port the parser 🚀 and its 👩‍💻 tools'],
	['réviseuse', 'Vérifier les re\u0301sumés'],
	['검토자', '결제 흐름 검토'],
	['api', 'Page the orders list'],
	['web', 'Dark mode ❤️'],
	['data', 'Backfill prices'],
	['infra', 'Rotate keys'],
	['docs', 'Write the upgrade guide'],
];

const clock = (minute) => new Date(Date.UTC(2026, 4, 4, 9, minute)).toISOString();

/** Ten agents with long names, CJK and emoji. At `crowdedAt` two have stalled. */
export const crowded = [
	...crowd.map(([to, title], index) => ({
		at: clock(index),
		type: 'commissioned',
		work: `T-${index + 1}`,
		to,
		title,
		sprint: index % 2 ? '第一スプリント' : 'launch',
	})),
	...crowd.slice(2).map(([from], index) => ({at: clock(12 + index), type: 'progress', from})),
	{at: clock(20), type: 'delivery', from: 'operator', to: '設計担当', kind: 'question'},
	{...criticalFinding('🦀-porter', {work: 'T-3'}), at: clock(21)},
	{at: clock(22), type: 'completed', work: 'T-10'},
	...crowd
		.slice(0, 9)
		.map((_, index) => ({at: clock(26), type: 'completed', work: `T-${index + 1}`})),
];

export const crowdedAt = clock(24);

const hostileText =
	'\u001B]0;owned\u0007\u001B[2J\u009B31m\r\n\u202E\u200B\u{E0041}#(touch owned) $(touch owned)';

/** Every field that reaches the screen holds terminal escapes. */
export const hostile = (at = minutesAgo(20)) => [
	commission(`w${hostileText}`, `a${hostileText}`, {at, title: hostileText, sprint: hostileText}),
	{at, type: 'agent', agent: `a${hostileText}`, model: hostileText},
	{at, type: 'delivery', from: 'operator', to: `a${hostileText}`, kind: hostileText},
	criticalFinding(`a${hostileText}`, {at, kind: hostileText}),
	{at, type: hostileText},
];
