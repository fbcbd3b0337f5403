import {StringTable} from '../store/string-table.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import type {Action, Call, Result, Thread, TrackingEvent, Usage} from '../tracking/events.ts';
import {outlineOf} from '../tracking/outline.ts';
import type {RowStore} from './format.ts';

/** An event is its time, id, line and thread, then its action: a code and up to seven numbers. */
const actionStart = 4;
const width = actionStart + 8;
/** Small, because there is a journal for each of what may be thousands of short files. */
const blockRows = 64;

const Code = {other: 0, output: 1, call: 2, result: 3, usage: 4, usageCachedForAnHour: 5} as const;
const missing = -1;
const unlessMissing = (value: number): number | undefined =>
	value === missing ? undefined : value;

const instantBit = 1;
const changesFilesBit = 2;

/**
 * *Plain* means that the numbers hold all of it. A field added to Call, Result or Usage must be packed or
 * listed.
 */
const isPlainCall = ({
	spawn,
	waitsFor,
	sleepsFor,
	beganAt,
	isPresumed,
	paths = [],
}: Call): boolean => !(spawn || waitsFor || sleepsFor || beganAt || isPresumed) && paths.length < 2;

/** Nearly every response keeps all that it caches for the same length of time. */
const isPlainUsage = ({
	tokens,
	cachedForAnHour,
	inputPerCall,
	tier,
	cost,
	window,
	isAside,
	isRegional,
	isSecondHand,
	mayChange,
}: Usage): boolean =>
	inputPerCall === undefined &&
	!(tier || cost || window || isAside || isRegional || isSecondHand || mayChange) &&
	(!cachedForAnHour || cachedForAnHour === tokens?.[2]);

type Saved = {
	readonly length: number;
	readonly sessions: Set<string>;
	readonly threads: Thread[];
	readonly others: Action[];
	readonly strings: readonly string[];
	readonly blocks: Float64Array[];
};

export const createJournal = (file: SourceFile, saved?: unknown): RowStore<TrackingEvent> =>
	new EventJournal(file, saved as Saved | undefined);

/** Keeps the four commonest kinds of event as numbers, out of the garbage collector's way. */
class EventJournal implements RowStore<TrackingEvent> {
	length: number;
	readonly sessions: Set<string>;
	readonly #file: SourceFile;
	readonly #threads: Thread[];
	readonly #others: Action[];
	readonly #strings = new StringTable();
	readonly #blocks: Float64Array[];

	constructor(file: SourceFile, saved?: Saved) {
		this.#file = file;
		this.length = saved?.length ?? 0;
		this.sessions = saved?.sessions ?? new Set();
		this.#threads = saved?.threads ?? [];
		this.#others = saved?.others ?? [];
		this.#blocks = saved?.blocks ?? [];
		for (const text of saved?.strings ?? []) this.#strings.idOf(text);
	}

	save(): Saved {
		const [threads, others, blocks] = [this.#threads, this.#others, this.#blocks];
		return {
			length: this.length,
			sessions: this.sessions,
			threads,
			others,
			blocks,
			strings: this.#strings.all,
		};
	}

	outline(): EventJournal {
		const outline = new EventJournal(this.#file);
		const events = Array.from({length: this.length}, (_, index) => this.rowAt(index));
		for (const event of outlineOf(events)) outline.push(event);
		return outline;
	}

	push({at, id, line, thread, action}: TrackingEvent): void {
		const first = (this.length++ % blockRows) * width;
		if (first === 0) this.#blocks.push(new Float64Array(blockRows * width));
		if (thread !== this.#threads.at(-1)) this.#threads.push(thread);
		// A name may come from Codex's list of names, which does not show that the transcript was read.
		if (action.type !== 'name') this.sessions.add(thread.subagent?.id ?? thread.session);
		const numbers = this.#blockOf(this.length - 1);
		numbers[first] = at;
		numbers[first + 1] = id;
		numbers[first + 2] = line;
		numbers[first + 3] = this.#threads.length - 1;
		numbers[first + actionStart] = this.#pack(action, numbers, first + actionStart);
	}

	timeAt(index: number): number {
		return this.#blockOf(index)[(index % blockRows) * width] as number;
	}

	rowAt(index: number): TrackingEvent {
		const numbers = this.#blockOf(index);
		const first = (index % blockRows) * width;
		return {
			at: numbers[first] as number,
			file: this.#file,
			line: numbers[first + 2] as number,
			thread: this.#threads[numbers[first + 3] as number] as Thread,
			id: numbers[first + 1] as number,
			action: this.#unpack(numbers, first + actionStart),
		};
	}

	#blockOf(index: number): Float64Array {
		return this.#blocks[Math.floor(index / blockRows)] as Float64Array;
	}

	/** Writes the action's numbers after the place of its code, and returns the code. */
	#pack(action: Action, numbers: Float64Array, place: number): number {
		if (action.type === 'output') {
			numbers[place + 1] = action.response;
			numbers[place + 2] = Number(action.mayEnd);
			return Code.output;
		}
		if (action.type === 'call' && isPlainCall(action)) {
			numbers[place + 1] = action.response;
			numbers[place + 2] = action.call;
			numbers[place + 3] = this.#strings.idOf(action.tool);
			numbers[place + 4] = action.dueWithin ?? missing;
			numbers[place + 5] = this.#strings.idOf(action.description);
			numbers[place + 6] = this.#strings.idOf(action.paths?.[0]);
			numbers[place + 7] =
				(action.isInstant ? instantBit : 0) + (action.changesFiles ? changesFilesBit : 0);
			return Code.call;
		}
		if (
			action.type === 'result' &&
			!action.child &&
			!action.launch &&
			action.ranFor === undefined
		) {
			numbers[place + 1] = action.call;
			numbers[place + 2] = action.failure ?? missing;
			numbers[place + 3] = this.#strings.idOf(action.decidedBy);
			numbers[place + 4] = Number(action.isRefused ?? false);
			return Code.result;
		}
		if (action.type === 'usage' && action.tokens && isPlainUsage(action)) {
			numbers[place + 1] = action.response;
			numbers[place + 2] = this.#strings.idOf(action.model);
			numbers[place + 3] = action.context ?? missing;
			for (let part = 0; part < 4; part++)
				numbers[place + 4 + part] = action.tokens[part] as number;
			return action.cachedForAnHour ? Code.usageCachedForAnHour : Code.usage;
		}
		numbers[place + 1] = this.#others.push(action) - 1;
		return Code.other;
	}

	#unpack(numbers: Float64Array, place: number): Action {
		const first = numbers[place + 1] as number;
		const second = numbers[place + 2] as number;
		const third = numbers[place + 3] as number;
		const fourth = numbers[place + 4] as number;
		switch (numbers[place] as number) {
			case Code.output:
				return {type: 'output', response: first, mayEnd: second === 1};
			case Code.call: {
				const file = this.#strings.get(numbers[place + 6] as number);
				const flags = numbers[place + 7] as number;
				return {
					type: 'call',
					response: first,
					call: second,
					tool: this.#strings.get(third) as string,
					dueWithin: unlessMissing(fourth),
					description: this.#strings.get(numbers[place + 5] as number),
					paths: file === undefined ? undefined : [file],
					isInstant: (flags & instantBit) > 0,
					changesFiles: (flags & changesFilesBit) > 0,
				};
			}
			case Code.result:
				return {
					type: 'result',
					call: first,
					failure: unlessMissing(second),
					decidedBy: this.#strings.get(third) as Result['decidedBy'],
					isRefused: fourth === 1,
				};
			case Code.usage:
			case Code.usageCachedForAnHour: {
				const part = (index: number): number => numbers[place + 4 + index] as number;
				return {
					type: 'usage',
					response: first,
					model: this.#strings.get(second),
					tokens: [part(0), part(1), part(2), part(3)],
					cachedForAnHour: numbers[place] === Code.usage ? undefined : part(2),
					context: unlessMissing(third),
				};
			}
			default:
				return this.#others[first] as Action;
		}
	}
}
