/**
 * Calls `onLate` when the limit has passed, and returns the function that cancels it.
 *
 * Node runs timers before it reads input. If crew-top itself was busy, an answer that came in time
 * may be waiting, so input gets one more turn first.
 */
export function afterTimeLimit(limit: number, onLate: () => void): () => void {
	let immediate: NodeJS.Immediate | undefined;
	const timer = setTimeout(() => {
		immediate = setImmediate(onLate);
	}, limit);
	return () => {
		clearTimeout(timer);
		clearImmediate(immediate);
	};
}
