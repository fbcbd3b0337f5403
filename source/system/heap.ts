// When its heap is full, Node aborts: no handler runs, and the terminal is left as it was. So long
// work looks at the heap as it goes, and gives up with a message while there is still room for one.
import v8 from 'node:v8';
import vm from 'node:vm';

const megabyte = 2 ** 20;

/**
 * Prefers the flag, because V8's own figure adds the space for new objects, which can be several
 * times a small limit.
 */
function findHeapLimit(): number {
	const options = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
	const given = [...options.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
	return Number(given) * megabyte || v8.getHeapStatistics().heap_size_limit;
}

export const heapLimit = findHeapLimit();
/** Past this V8 may give up by itself, and a growing table needs room for a second copy. */
const usable = 0.75 * heapLimit;
/**
 * Garbage counts as used, so collect before judging. This is well above `usable`, to do so rarely.
 */
const worthCollecting = 0.9 * heapLimit;

/** Names the limit and how to raise it. */
export function tooLargeForHeap(bytesNeeded = 0): string {
	const enough = 2 ** Math.ceil(Math.log2(Math.max(2 * heapLimit, bytesNeeded) / megabyte));
	const limit = Math.round(heapLimit / megabyte);
	return `too large for Node's heap of ${limit} MB; set NODE_OPTIONS=--max-old-space-size=${Math.max(512, enough)}`;
}

/** Not a UserError: that would fail only one file, and crew-top would go on to read the others. */
export class HeapFull extends Error {}

export function collectGarbage(): void {
	v8.setFlagsFromString('--expose-gc');
	vm.runInNewContext('gc()');
}

/** Throws unless the heap has room for this many more bytes. */
export function requireHeap(bytes = 0): void {
	if (heapUsed() + bytes < worthCollecting) return;
	collectGarbage();
	if (heapUsed() + bytes < usable) return;
	const cause = tooLargeForHeap(2 * (heapUsed() + bytes));
	throw new HeapFull(`the input is ${cause}\nOr read less: name fewer files, or use --since.`);
}

let steps = 0;

/** For each step of a long loop. Only one step in a thousand pays for a look. */
export function watchHeap(): void {
	if (++steps % 1024 === 0) requireHeap();
}

const heapUsed = (): number => v8.getHeapStatistics().used_heap_size;
