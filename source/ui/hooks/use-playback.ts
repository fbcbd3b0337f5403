import {useEffect, useEffectEvent} from 'react';
import {second} from '../../text/duration.ts';

const frameLength = 100;

/** While it plays, calls `onElapsed` with the milliseconds since the call before. */
export function usePlayback(isPlaying: boolean, onElapsed: (elapsed: number) => void): void {
	const tell = useEffectEvent(onElapsed);
	useEffect(() => {
		if (!isPlaying) return;
		let before = performance.now();
		const timer = setInterval(() => {
			const now = performance.now();
			// Time spent suspended is not played.
			tell(Math.min(now - before, second));
			before = now;
		}, frameLength);
		return () => clearInterval(timer);
	}, [isPlaying]);
}
