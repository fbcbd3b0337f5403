// What a live screen lets go of as its window moves on.

import {exists} from '../../system/stat.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Files} from '../files/files.ts';
import type {WatchedFile} from '../files/watched-file.ts';
import type {Discovery} from '../finding/discovery.ts';
import type {Source} from '../rows/source.ts';
import type {Units} from './units.ts';

/** The files that a search once found, and that have left the window with all of their session. */
export function filesThatLeft(
	files: Files,
	{transcripts}: Units,
	discovery: Discovery,
	since: number,
): Set<WatchedFile> {
	const unsought = [...files.watched.values()].filter(
		({howFound, path}) => howFound === 'expected' && !discovery.files.has(path),
	);
	const sourcesOf = files.sourcesOf(unsought);
	const old = new Set(
		[...sourcesOf].flatMap(([file, sources]) =>
			sources.filter((source) => hasLeft(source, file, since)),
		),
	);
	for (const {logs, parts, isOpen} of transcripts.all) {
		const stays = isOpen || [...logs].some((source) => !old.has(source));
		if (stays) for (const source of parts.keys()) old.delete(source);
	}
	return new Set(
		unsought.filter((file) => sourcesOf.get(file)?.every((source) => old.has(source))),
	);
}

/** A harness's log that is still there is no longer sought because its project's sessions have left. */
function hasLeft(source: Source, file: WatchedFile, since: number): boolean {
	return source.format?.createReader ? exists(file.path) : source.newestUpTo(endOfTime) < since;
}
