import type {SourceFile} from '../../crew/facts.ts';

/** Where an item of a list stood in its file. */
export type Place = {readonly file: SourceFile; readonly pointer: string};

// A symbol survives spreading, and JSON.stringify leaves it out.
const key = Symbol('place');

type Placed = {[key]?: Place | undefined};

export function placeOf(item: object): Place | undefined {
	return (item as Placed)[key];
}

export function setPlace(item: object, place: Place | undefined): void {
	(item as Placed)[key] = place;
}
