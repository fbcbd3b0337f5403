import {useCallback, useEffect, useState} from 'react';
import {Throttle} from '../../terminal/throttle.ts';
import type {CrewSource} from './use-screen-model.ts';

/** Rereads a source that has changed, at a pace that drawing can keep. The result rereads at once. */
export function useRefresh(source: CrewSource, reread: () => void): () => void {
	const [throttle] = useState(() => new Throttle());
	const refresh = useCallback(() => {
		throttle.begin();
		reread();
	}, [throttle, reread]);
	useEffect(() => source.listen(() => throttle.request(refresh)), [source, throttle, refresh]);
	useEffect(() => throttle.end());
	return refresh;
}
