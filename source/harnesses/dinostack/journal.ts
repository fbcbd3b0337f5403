import type {RowStore} from '../../parsing/format.ts';
import {IntegerColumn, NumberColumn, StringColumn, ValueColumn} from '../../store/column.ts';
import {TokenColumn} from '../../timeline/token-column.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';
import type {Completion, DinoStackRow} from './rows.ts';

const hookFlag = 1;
const doubtfulFlag = 1;
const signedOffFlag = 2;
const withheldFlag = 4;
const tokensFlag = 8;
const failedFlag = 16;

/** Keeps spawn rows, which are nearly all of a log, as numbers: some 75 bytes each. */
export class PackedJournal implements RowStore<DinoStackRow> {
	length = 0;
	readonly #file: SourceFile;
	readonly #completions = new PackedCompletions();
	readonly #others = new ValueColumn<DinoStackRow>();
	readonly #at = new NumberColumn();
	readonly #call = new NumberColumn();
	readonly #spawn = new NumberColumn();
	readonly #line = new IntegerColumn();
	readonly #role = new StringColumn();
	readonly #task = new StringColumn();
	readonly #session = new StringColumn();
	/** The hook flag, and above it the completion's number, or 0 for a start. */
	readonly #rest = new IntegerColumn();

	constructor(file: SourceFile) {
		this.#file = file;
	}

	push(row: DinoStackRow): void {
		const index = this.length++;
		this.#at.set(index, row.at);
		if (row.type !== 'spawn') {
			this.#others.set(index, row);
			return;
		}
		this.#call.set(index, row.call);
		this.#spawn.set(index, row.spawn);
		this.#line.set(index, row.line);
		this.#role.set(index, row.role);
		this.#task.set(index, row.task);
		this.#session.set(index, row.session);
		const completion = row.completion ? this.#completions.push(row.completion) : 0;
		this.#rest.set(index, (completion << 1) | (row.hook ? hookFlag : 0));
	}

	timeAt(index: number): number {
		return this.#at.get(index);
	}

	rowAt(index: number): DinoStackRow {
		const rest = this.#rest.get(index);
		return (
			this.#others.get(index) ?? {
				type: 'spawn',
				at: this.#at.get(index),
				file: this.#file,
				line: this.#line.get(index),
				role: this.#role.get(index) as string,
				task: this.#task.get(index),
				session: this.#session.get(index),
				hook: (rest & hookFlag) !== 0,
				call: this.#call.get(index),
				spawn: this.#spawn.get(index),
				completion: rest >> 1 ? this.#completions.get(rest >> 1) : undefined,
			}
		);
	}
}

class PackedCompletions {
	readonly #agent = new NumberColumn();
	readonly #tokens = new TokenColumn();
	readonly #flags = new IntegerColumn();
	readonly #model = new StringColumn();
	readonly #critical = new IntegerColumn();
	readonly #round = new IntegerColumn();
	readonly #unit = new StringColumn();
	readonly #qaResult = new StringColumn();
	#last = 0;

	push(completion: Completion): number {
		const {doubtful, hasFailed, signedOff, tokens} = completion;
		const index = ++this.#last;
		this.#flags.set(
			index,
			(doubtful ? doubtfulFlag : 0) |
				(signedOff === true ? signedOffFlag : 0) |
				(signedOff === false ? withheldFlag : 0) |
				(tokens ? tokensFlag : 0) |
				(hasFailed ? failedFlag : 0),
		);
		if (tokens) this.#tokens.set(index, tokens);
		this.#agent.set(index, completion.agent);
		this.#model.set(index, completion.model);
		this.#critical.set(index, completion.criticalFindings);
		this.#round.set(index, completion.round);
		this.#unit.set(index, completion.unit);
		this.#qaResult.set(index, completion.qaResult);
		return index;
	}

	get(index: number): Completion {
		const flags = this.#flags.get(index);
		const hasVerdict = (flags & (signedOffFlag | withheldFlag)) !== 0;
		return {
			agent: this.#agent.get(index),
			tokens: flags & tokensFlag ? this.#tokens.get(index) : undefined,
			model: this.#model.get(index),
			doubtful: (flags & doubtfulFlag) !== 0,
			hasFailed: (flags & failedFlag) !== 0,
			signedOff: hasVerdict ? (flags & signedOffFlag) !== 0 : undefined,
			criticalFindings: this.#critical.get(index),
			round: this.#round.get(index),
			unit: this.#unit.get(index),
			qaResult: this.#qaResult.get(index),
		};
	}
}
