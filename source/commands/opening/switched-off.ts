// What crew-top does without where it cannot write, as in a read-only home folder.
import type {Dismissals} from '../../alerts/dismissals.ts';
import type {Inputs} from '../../input/inputs.ts';
import {phrase} from '../../text/words.ts';

export function cacheNotice({cache}: Inputs): string | undefined {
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
	const [ofDismissals, ofCache] = [dismissalsNotice(dismissals), cacheNotice(inputs)];
	const names = phrase([ofDismissals && 'dismissals', ofCache && 'the cache'], ' or ');
	return {
		message: names ? `Cannot save ${names}; S says why` : undefined,
		notices: [ofDismissals ?? [], ofCache ?? []].flat(),
	};
}
