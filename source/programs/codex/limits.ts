// The usage windows in a `token_count`.
import {countOf, epochSecondsOf, fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {greatest} from '../../store/numbers.ts';
import {phrase} from '../../text/words.ts';
import type {LimitReading} from '../../tracking/events.ts';

export function readingsOf(event: JsonObject): LimitReading[] {
	const limits = fieldsOf(event.rate_limits);
	const id = textOf(limits.limit_id);
	return ['primary', 'secondary'].flatMap((place) => {
		const fields = fieldsOf(limits[place]);
		const [percent, resetsAt] = [countOf(fields.used_percent), epochSecondsOf(fields.resets_at)];
		if (percent === undefined || resetsAt === undefined) return [];
		const minutes = countOf(fields.window_minutes);
		const window = phrase([id !== 'codex' && id, minutes ? lengthOf(minutes) : place]);
		return {window, percent: Math.min(100, percent), resetsAt};
	});
}

function lengthOf(minutes: number): string {
	if (minutes < 60) return `${Math.round(minutes)}m`;
	const hours = Math.round(minutes / 60);
	return hours % 24 === 0 ? `${hours / 24}d` : `${hours}h`;
}

/** When the fullest window resets, if that is after `at`. */
export function resetAfter(at: number, readings: readonly LimitReading[]): number | undefined {
	const fullest = greatest(readings.map(({percent}) => percent));
	const full = readings.filter(({percent}) => percent === fullest);
	const resetsAt = greatest(full.map((reading) => reading.resetsAt));
	return resetsAt > at ? resetsAt : undefined;
}
