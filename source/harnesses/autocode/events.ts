import validator from '../../../schemas/autocode-event.schema.json?validator';
import type {JsonObject, LogKind, Sink} from '../../parsing/format.ts';
import {accept, type Optional, textOf} from '../../parsing/validation.ts';
import {type Digest, digest} from '../../store/digest.ts';
import {compareText} from '../../store/order.ts';
import {timeOf} from '../../text/timestamp.ts';
import {roleNamed, roleOfAttempt, roleOfStage, runOfEvents} from './names.ts';
import type {AutocodeRow, EventRow, Witness} from './rows.ts';
import {isReply} from './statuses.ts';

type RunEvent = JsonObject & {readonly kind: string} & Optional<{at: string; actor: string}>;

const validEvent = validator<RunEvent>();

/** What `autocode events` prints. */
export const eventsLog: LogKind<AutocodeRow> = {
	shape: 'lines',
	recognises: isRunEvent,
	open(sink) {
		const list = new EventList(sink, runOfEvents(sink.file), 'events');
		return (value) => list.take(value);
	},
};

const ownActors: readonly unknown[] = ['user_cli', 'user_intervention', 'workflow_policy'];
const commonActors: readonly unknown[] = ['runner', 'user'];
const ownKinds =
	/^(automatic_\w+_recovery|\w+_retry_authorized|(goal|workflow)_approval|dependency_binding|route_assignment|protected_tests_revised|verification_commands_changed)$/;

function isRunEvent(value: JsonObject): boolean {
	const {kind, actor} = value;
	if (typeof kind !== 'string') return false;
	if (ownActors.includes(actor)) return true;
	// A crew event has a `kind` too.
	if ('type' in value || 'event' in value) return false;
	return ownKinds.test(kind) || (commonActors.includes(actor) && 'at' in value);
}

/** Turns a run's events into rows, and gives an undated one the time of its neighbour. */
export class EventList {
	/** The time of the last dated event. */
	lastTime: number | undefined;
	/** The time of the last answer or approval. */
	lastReply: number | undefined;
	readonly #sink: Sink<AutocodeRow>;
	readonly #run: string;
	readonly #witness: Witness;
	readonly #untimed: Omit<EventRow, 'at'>[] = [];

	constructor(sink: Sink<AutocodeRow>, run: string, witness: Witness) {
		this.#sink = sink;
		this.#run = run;
		this.#witness = witness;
	}

	/** Returns whether the event was a good one. */
	take(event: unknown, pointer?: string): boolean {
		if (!accept(validEvent, event, this.#sink, pointer)) return false;
		const at = timeOf(event.at);
		const attempt = textOf(event.attempt_id);
		const changesModel = event.kind === 'route_assignment';
		this.#untimed.push({
			file: this.#sink.file,
			line: this.#sink.line,
			run: this.#run,
			witness: this.#witness,
			type: 'event',
			identity: identityOf(event, at),
			isDated: at !== undefined,
			kind: event.kind,
			actor: textOf(event.actor),
			role:
				roleNamed(textOf(event.route_role) ?? textOf(event.role)) ??
				roleOfAttempt(attempt) ??
				roleOfStage(textOf(event.stage)),
			attempt,
			fromModel: changesModel ? textOf(event.from) : undefined,
			toModel: changesModel ? textOf(event.to) : undefined,
			pointer,
		});
		this.lastTime = at ?? this.lastTime;
		if (isReply(event.kind)) this.lastReply = at ?? this.lastReply;
		if (this.lastTime !== undefined) this.release(this.lastTime);
		return true;
	}

	/** Adds the events that still lack a time. */
	release(at: number): void {
		for (const row of this.#untimed.splice(0)) this.#sink.add({...row, at});
	}
}

/** Autocode rewrites two things in place: a message's kind, and a dependency's status. */
function identityOf(event: RunEvent, at: number | undefined): Digest {
	const isMessage = event.kind === 'run_message' || event.kind === 'plan_message';
	if (isMessage && event.id && isPlain(event.id)) return digest(`message ${event.id}`);
	const fields = Object.entries(event)
		.filter(([name, value]) => name !== 'at' && name !== 'status' && isPlain(value))
		.sort(([a], [b]) => compareText(a, b));
	return digest(JSON.stringify([at, fields]));
}

function isPlain(value: unknown): boolean {
	return [value].flat().every((part) => typeof part !== 'object');
}
