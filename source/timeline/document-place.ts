// Where an item of a document's list stood. A long record has millions of items, so each holds only
// its list and its index, and a pointer is spelled when it is asked for.
import type {SourceFile} from './vocabulary.ts';

export type List = {readonly file: SourceFile; readonly name: string};

// A symbol survives spreading, and JSON.stringify leaves it out.
const listKey = Symbol('list');
const indexKey = Symbol('index');

type Placed = {[listKey]?: List | undefined; [indexKey]?: number | undefined};

export function setPlace(item: object, list: List | undefined, index: number | undefined): void {
	(item as Placed)[listKey] = list;
	(item as Placed)[indexKey] = index;
}

export function copyPlace(from: object, to: object): void {
	setPlace(to, (from as Placed)[listKey], (from as Placed)[indexKey]);
}

export function fileOf(item: object): SourceFile | undefined {
	return (item as Placed)[listKey]?.file;
}

/** Such as `stalls[2]`. */
export function pointerOf(item: object = {}): string | undefined {
	const {[listKey]: list, [indexKey]: index} = item as Placed;
	return list && `${list.name}[${index}]`;
}
