import type {Prices} from '../pricing/price.ts';
import {minute} from '../text/duration.ts';

/** Each finding rule, with its default threshold where it has one. */
const defaultThresholds = {
	protocol_drift: undefined,
	critical_review: undefined,
	review_loop: 3,
	review_missed: undefined,
	check_failed: undefined,
	repeated_failure: 3,
	checks_changed: undefined,
	scope_breach: undefined,
	unfinished_completion: undefined,
	context_pressure: 90,
	edit_collision: undefined,
	usage_limit: 90,
	spend_limit: undefined,
} as const;

export type FindingKind = keyof typeof defaultThresholds;

export type RuleSetting = {readonly enabled?: boolean; readonly threshold?: number} & SpendLimits;

/** In dollars. */
export type SpendLimits = {readonly session?: number; readonly day?: number};

/** What the person has changed about the Sentinel, and about what tokens cost. */
export type Rules = {
	/** Replaces both default limits. */
	readonly stallAfter?: number | undefined;
	readonly stallAfterByAgent?: ReadonlyMap<string, number> | undefined;
	/** Records show their stalls as recorded, unless `--stall-after` asks for missing ones. */
	readonly deriveRecordStalls?: boolean | undefined;
	readonly findings?: Readonly<Partial<Record<FindingKind, RuleSetting>>> | undefined;
	readonly prices?: Prices | undefined;
	/** `--no-titles`: titles and sessions' names are left out as the sources are read. */
	readonly withoutTitles?: boolean | undefined;
};

/** How much a source logs: each step of an agent, or only the start and end of its runs. */
export type LogDetail = 'steps' | 'runs';

const defaultLimits: Readonly<Record<LogDetail, number>> = {steps: 15 * minute, runs: 30 * minute};

/** `names` are the agent's id and whatever else the settings may call it. */
export function stallLimit(
	rules: Rules,
	detail: LogDetail,
	...names: (string | undefined)[]
): number {
	for (const name of names) {
		const limit = name === undefined ? undefined : rules.stallAfterByAgent?.get(name);
		if (limit !== undefined) return limit;
	}
	return rules.stallAfter ?? defaultLimits[detail];
}

export const isRuleOn = (rules: Rules, kind: FindingKind): boolean =>
	rules.findings?.[kind]?.enabled !== false;

export function thresholdOf(
	rules: Rules,
	kind: 'review_loop' | 'repeated_failure' | 'context_pressure' | 'usage_limit',
): number {
	return rules.findings?.[kind]?.threshold ?? defaultThresholds[kind];
}
