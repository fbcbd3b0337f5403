// Reaches the person when an alarm begins. It watches the whole crew at the present, so that
// neither a pause nor a filter silences it.
import {type Alarm, listAlarms} from '../crew/alarms.ts';
import {describeAlarm} from '../crew/describe.ts';
import type {Snapshot} from '../crew/snapshot.ts';
import type {AlertSettings} from '../settings/settings.ts';
import {second} from '../text/duration.ts';
import {plainJson, plainText} from '../text/plain.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {listSome} from '../text/words.ts';
import {AlertCommand} from './alert-command.ts';
import {identityOf, NewAlarms} from './new-alarms.ts';

export type Outlets = {
	ring(): void;
	notify(text: string): void;
	/** The alert command has failed, or works again. */
	report(failure: string | undefined): void;
};

/** An alarm waits this long for others, and for a row that shows it to be over already. */
const gathering = 300;
const leastBetweenAlerts = 3 * second;

export class Alerter {
	readonly #settings: AlertSettings;
	readonly #outlets: Outlets;
	readonly #command: AlertCommand | undefined;
	readonly #newAlarms: NewAlarms;
	/** By identity. */
	readonly #gathered = new Set<string>();
	#snapshot: Snapshot;
	#timer: NodeJS.Timeout | undefined;
	#quietUntil = 0;

	constructor(settings: AlertSettings, outlets: Outlets, first: Snapshot) {
		this.#settings = settings;
		this.#outlets = outlets;
		this.#command = settings.command
			? new AlertCommand(settings.command, outlets.report)
			: undefined;
		this.#newAlarms = new NewAlarms(first.lens.crew, listAlarms(first), Date.now());
		this.#snapshot = first;
	}

	watch(snapshot: Snapshot): void {
		this.#snapshot = snapshot;
		const {types} = this.#settings;
		for (const alarm of this.#newAlarms.take(listAlarms(snapshot), Date.now())) {
			if (!types || types.includes(alarm.type)) this.#gathered.add(identityOf(alarm));
		}
		if (this.#gathered.size === 0) return;
		const delay = Math.max(gathering, this.#quietUntil - performance.now());
		this.#timer ??= setTimeout(() => this.#send(), delay);
	}

	#send(): void {
		const {at, nameOf} = this.#snapshot;
		const alarms = listAlarms(this.#snapshot).filter((alarm) =>
			this.#gathered.delete(identityOf(alarm)),
		);
		this.#gathered.clear();
		this.#timer = undefined;
		if (alarms.length === 0) return;
		this.#quietUntil = performance.now() + leastBetweenAlerts;
		const summaryOf = (alarm: Alarm): string => plainText(describeAlarm(alarm, at, nameOf));
		if (this.#settings.bell) this.#outlets.ring();
		if (this.#settings.notify) this.#outlets.notify(listSome(alarms.map(summaryOf), 3));
		for (const alarm of alarms)
			this.#command?.run(`${plainJson(alertOf(alarm, summaryOf(alarm)))}\n`);
	}
}

function alertOf({type, fact}: Alarm, summary: string): object {
	return {
		type,
		agent: fact.agent ?? null,
		work: fact.work ?? null,
		kind: fact.kind ?? null,
		severity: (fact.table === 'findings' && fact.note.severity) || null,
		started_at: toTimestamp(fact.start),
		source: fact.provenance,
		summary,
	};
}
