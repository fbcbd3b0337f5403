import {useEffect, useState} from 'react';
import type {Screen, Size} from '../../terminal/screen.ts';

/** The terminal's size. It is a new object whenever the whole screen must be drawn again. */
export function useSize(screen: Screen): Size {
	const [size, setSize] = useState(screen.size);
	useEffect(() => {
		const update = (): void => setSize(screen.size);
		screen.on('stale', update);
		return () => void screen.off('stale', update);
	}, [screen]);
	return size;
}
