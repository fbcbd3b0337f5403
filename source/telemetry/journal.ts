import type {RowStore} from '../parsing/format.ts';
import {getOrCreate} from '../store/collections.ts';
import {IntegerColumn, NumberColumn} from '../store/column.ts';
import {TokenColumn} from '../timeline/token-column.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import type {Sender, Step, TelemetryRecord} from './records.ts';

/** Keeps a file's records as numbers, since a fleet sends millions a day. */
export class RecordJournal implements RowStore<TelemetryRecord> {
	length = 0;
	readonly #file: SourceFile;
	readonly #at = new NumberColumn();
	readonly #line = new IntegerColumn();
	readonly #id = new NumberColumn();
	readonly #sender = new RepeatedColumn<Sender>();
	readonly #step = new RepeatedColumn<Step>();
	readonly #key = new NumberColumn();
	readonly #took = new NumberColumn();
	readonly #tokens = new TokenColumn();
	readonly #cachedForAnHour = new NumberColumn();
	readonly #cost = new NumberColumn();

	constructor(file: SourceFile) {
		this.#file = file;
	}

	push(record: TelemetryRecord): void {
		const index = this.length++;
		this.#at.set(index, record.at);
		this.#line.set(index, record.line);
		this.#id.set(index, record.id);
		this.#sender.set(index, record.sender);
		this.#step.set(index, record.step);
		this.#key.set(index, record.key ?? 0);
		this.#took.set(index, record.took ?? 0);
		if (record.tokens) this.#tokens.set(index, record.tokens);
		this.#cachedForAnHour.set(index, record.cachedForAnHour ?? 0);
		this.#cost.set(index, record.cost ?? 0);
	}

	timeAt(index: number): number {
		return this.#at.get(index);
	}

	rowAt(index: number): TelemetryRecord {
		return {
			at: this.#at.get(index),
			file: this.#file,
			line: this.#line.get(index),
			id: this.#id.get(index),
			sender: this.#sender.get(index),
			step: this.#step.get(index),
			key: this.#key.get(index),
			took: this.#took.get(index),
			tokens: this.#tokens.get(index),
			cachedForAnHour: this.#cachedForAnHour.get(index),
			cost: this.#cost.get(index),
		};
	}
}

/** A list of objects in which equal ones are kept once. */
class RepeatedColumn<Value> {
	readonly #numbers = new IntegerColumn();
	readonly #values: Value[] = [];
	readonly #byContent = new Map<string, number>();

	get(index: number): Value {
		return this.#values[this.#numbers.get(index)] as Value;
	}

	set(index: number, value: Value): void {
		const content = JSON.stringify(value);
		// The copy shares no string with the line, which a piece cut from it would keep in memory.
		const add = (): number => this.#values.push(JSON.parse(content)) - 1;
		this.#numbers.set(index, getOrCreate(this.#byContent, content, add));
	}
}
