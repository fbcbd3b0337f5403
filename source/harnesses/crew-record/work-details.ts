import {formatCount, phrase, plural} from '../../text/words.ts';
import {type Detail, detailsOf} from '../../timeline/vocabulary.ts';
import {type RecordWork, unknown} from './record.ts';

const given = <Value>(
	value: Value | undefined,
	write: (value: Value) => string,
): string | undefined => (value === undefined ? undefined : write(value));

export function describeScope(scoped: Pick<RecordWork, 'scope_paths' | 'scope_loc'>): string {
	const paths = given(scoped.scope_paths, (count) => plural(count, 'path'));
	return phrase([paths, given(scoped.scope_loc, (count) => plural(count, 'line'))], ', ');
}

/** What was known of an item from the start. */
export function openingDetails(work: RecordWork): Detail[] {
	const {low, base, high} = work.effort?.estimate_llm_hours ?? {};
	const range = low !== undefined && high !== undefined && `(${low} to ${high})`;
	return detailsOf({
		'Commissioned by': work.commissioned_by,
		Scope: describeScope(work),
		Estimate: phrase([
			given(base, (hours) => `${hours} h`),
			range,
			given(work.effort?.estimator, (who) => `by ${who}`),
		]),
	});
}

/** The final values, which were not yet true before the item's `updated_at`. */
export function finalDetails(work: RecordWork): Detail[] {
	const {git = {}, effort = {}} = work;
	const base = effort.estimate_llm_hours?.base;
	const against = (hours: number): string =>
		base ? `, ${(hours / base).toFixed(1)} times the estimate` : '';
	return detailsOf({
		Actual: given(effort.actual_llm_hours, (hours) => `${hours} h${against(hours)}`),
		Review: work.review_state !== unknown && work.review_state,
		Progress: given(work.progress?.progress_pct, (percent) => `${percent}%`),
		Git: phrase(
			[
				given(git.commit_count ?? git.commits?.length, (count) => plural(count, 'commit')),
				given(git.files, (count) => plural(count, 'file')),
				phrase([
					given(git.insertions, (n) => `+${formatCount(n)}`),
					given(git.deletions, (n) => `-${formatCount(n)}`),
				]),
				given(git.target_ref, (target) => phrase([git.base_ref, target], '..')),
			],
			', ',
		),
	});
}
