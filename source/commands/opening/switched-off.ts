// What crew-top does without where it cannot write, as in a read-only home folder.

import type {Dismissals} from '../../alerts/dismissals.ts';
import type {Inputs} from '../../input/inputs.ts';
import {warn} from '../output/warnings.ts';

export function warnOfSwitchedOff(inputs: Inputs): void {
	warn(historyNotice(inputs));
	warn(cacheNotice(inputs));
}

function historyNotice({historyTrouble}: Inputs): string | undefined {
	return (
		historyTrouble &&
		`cannot add to the history (${historyTrouble}); set XDG_STATE_HOME to a folder that you can write, or pass --no-history`
	);
}

function cacheNotice({cache}: Inputs): string | undefined {
	return (
		cache?.trouble &&
		`the cache is off (${cache.trouble}); set XDG_CACHE_HOME to a folder that you can write, or pass --no-cache`
	);
}

export function dismissalsNotice({trouble}: Dismissals): string | undefined {
	return (
		trouble &&
		`dismissals and jumps are not remembered (${trouble}); set XDG_STATE_HOME to a folder that you can write`
	);
}

/** A screen opens with `message` in its last line, and lists `notices` with its sources. */
export function switchedOff(
	inputs: Inputs,
	dismissals: Dismissals,
): {message: string | undefined; notices: string[]} {
	const notices = Object.entries({
		dismissals: dismissalsNotice(dismissals),
		'the history': historyNotice(inputs),
		'the cache': cacheNotice(inputs),
	}).filter(([, notice]) => notice);
	const names = notices.map(([name]) => name).join(' or ');
	return {
		message: names ? `Cannot save ${names}; S says why` : undefined,
		notices: notices.flatMap(([, notice]) => notice ?? []),
	};
}
