import {useEffect, useRef} from 'react';
import {second} from '../../text/duration.ts';
import type {Scene} from '../scene.ts';

const frameLength = 100;

/** While it plays, calls `onElapsed` with the milliseconds since the call before. */
export function usePlayback(scene: Scene, onElapsed: (elapsed: number) => void): void {
	const {isPlaying} = scene.choices;
	const latest = useRef(onElapsed);
	latest.current = onElapsed;
	useEffect(() => {
		if (!isPlaying) return;
		let before = performance.now();
		const timer = setInterval(() => {
			const now = performance.now();
			// Time spent suspended is not played.
			latest.current(Math.min(now - before, second));
			before = now;
		}, frameLength);
		return () => clearInterval(timer);
	}, [isPlaying]);
}
