// Reaches the person when a need begins. It watches the whole crew at the present, so that
// neither a pause nor a filter silences it.
import type {Alarm} from '../crew/alarms.ts';
import {describeAlarm} from '../crew/describe.ts';
import type {Snapshot} from '../crew/snapshot.ts';
import {reasonToJson} from '../crew/snapshot-json.ts';
import type {AlertSettings} from '../settings/settings.ts';
import {minute, second} from '../text/duration.ts';
import {plainJson, plainText} from '../text/plain.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {listSome} from '../text/words.ts';
import {AlertCommand} from './alert-command.ts';
import {type Need, Needs} from './needs.ts';

type Outlets = {
	ring(): void;
	notify(text: string): void;
	/** The alert command has failed, or works again. */
	report(failure: string | undefined): void;
};

/** An alarm waits this long for others, and for a row that shows it to be over already. */
const gathering = 300;
const leastBetweenBells = 3 * second;
/** A turn shorter than this ended while the person was still looking. */
const shortestTurn = minute;

export class Alerter {
	readonly #settings: AlertSettings;
	readonly #outlets: Outlets;
	readonly #command: AlertCommand | undefined;
	readonly #present: () => Snapshot;
	readonly #needs: Needs;
	/** A need is `announced` to the command once gathered, and `rung` when the bell is next free. */
	readonly #stages = new WeakMap<Need, 'announced' | 'rung'>();
	#isGathering = false;
	#isBellResting = false;

	/** `present` gives the whole crew as it is at that moment. */
	constructor(settings: AlertSettings, outlets: Outlets, present: () => Snapshot) {
		this.#settings = settings;
		this.#outlets = outlets;
		this.#command = settings.command
			? new AlertCommand(settings.command, outlets.report)
			: undefined;
		this.#present = present;
		this.#needs = new Needs(present(), Date.now());
	}

	/** To be called whenever the crew may have changed. */
	check(): void {
		const snapshot = this.#look();
		this.#ring(snapshot);
		if (this.#isGathering || this.#dueAt(undefined).length === 0) return;
		this.#isGathering = true;
		setTimeout(() => this.#announce(), gathering);
	}

	#look(): Snapshot {
		const snapshot = this.#present();
		this.#needs.update(snapshot);
		return snapshot;
	}

	/** The standing needs that call for an alert, and have come as far as `stage`. */
	#dueAt(stage: 'announced' | undefined): [Need, Alarm][] {
		const {types} = this.#settings;
		return [...this.#needs.open].filter(
			([need, alarm]) =>
				need.isNew &&
				this.#stages.get(need) === stage &&
				(!types || types.includes(alarm.type)) &&
				!isShortTurn(alarm),
		);
	}

	#announce(): void {
		const snapshot = this.#look();
		this.#isGathering = false;
		for (const [need, alarm] of this.#dueAt(undefined)) {
			this.#stages.set(need, 'announced');
			this.#command?.run(`${plainJson(alertOf(alarm, snapshot))}\n`);
		}
		this.#ring(snapshot);
	}

	#ring(snapshot: Snapshot): void {
		const due = this.#dueAt('announced');
		if (this.#isBellResting || due.length === 0) return;
		for (const [need] of due) this.#stages.set(need, 'rung');
		const summaries = due.map(([, alarm]) => summaryOf(alarm, snapshot));
		if (this.#settings.bell) this.#outlets.ring();
		if (this.#settings.notify) this.#outlets.notify(listSome(summaries, 3));
		this.#isBellResting = true;
		setTimeout(() => {
			this.#isBellResting = false;
			this.check();
		}, leastBetweenBells);
	}
}

function isShortTurn({type, fact}: Alarm): boolean {
	return type === 'turn' && fact.table === 'waits' && (fact.note.turnLength ?? 0) <= shortestTurn;
}

function summaryOf(alarm: Alarm, {at, fullNameOf}: Snapshot): string {
	return plainText(describeAlarm(alarm, at, fullNameOf));
}

function alertOf(alarm: Alarm, snapshot: Snapshot): object {
	const {type, fact} = alarm;
	return {
		type,
		agent: fact.agent ?? null,
		work: fact.work ?? null,
		kind: fact.kind ?? null,
		severity: (fact.table === 'findings' && fact.note.severity) || null,
		...reasonToJson(fact),
		started_at: toTimestamp(fact.start),
		source: fact.provenance,
		summary: summaryOf(alarm, snapshot),
	};
}
