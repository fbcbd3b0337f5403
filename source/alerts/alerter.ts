// Rings, notifies and runs the alert command when an agent starts to need a person. It watches
// the live, unfiltered crew, so that pausing or filtering the screen does not silence it.

import {describeAlarm} from '../crew/incidents/describe.ts';
import {reasonToJson} from '../crew/json/snapshot-json.ts';
import {countedFrom} from '../crew/query/fact.ts';
import type {Alarm} from '../crew/snapshot/alarms.ts';
import {raisedAt} from '../crew/snapshot/alarms.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {Host} from '../hosts/host.ts';
import type {Hosts} from '../hosts/hosts.ts';
import type {Client} from '../processes/tmux.ts';
import {listClients} from '../processes/tmux.ts';
import type {AlertSettings} from '../settings/settings.ts';
import {lazy} from '../store/memoized.ts';
import {minute, second} from '../text/duration.ts';
import {plainJson, plainText} from '../text/plain.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {listSome} from '../text/words.ts';
import {AlertCommand} from './alert-command.ts';
import {farClients, isLookingAt, isLookingAtFar, shownTurns} from './attention.ts';
import {Claims} from './claims.ts';
import {type Need, Needs} from './needs.ts';
import {unattendedFor} from './unattended.ts';

type AlertOutputs = {
	ring(): void;
	notify(text: string): void;
	/** The alert command has failed, or works again. */
	report(failure: string | undefined): void;
};

/** Milliseconds to wait before alerting, to batch alarms and to skip those that end at once. */
const batchDelay = 300;
const minBellInterval = 3 * second;
/** A turn that ends this soon after a prompt or an answer is silent: the person is probably watching. */
const minTurnLength = minute;

/**
 * After the batch delay a need is `checked`, and stays so if the person is looking at it. Otherwise
 * it is `announced` to the command, and `rung` after any cooldown.
 */
type Stage = 'new' | 'checked' | 'announced' | 'rung';

export class Alerter {
	readonly #settings: AlertSettings;
	readonly #outputs: AlertOutputs;
	readonly #command: AlertCommand | undefined;
	readonly #claims: Claims;
	readonly #takeSnapshot: () => Snapshot;
	readonly #hosts: Hosts;
	readonly #needs: Needs;
	readonly #stages = new WeakMap<Need, Stage>();
	#isBatching = false;
	#isBellCoolingDown = false;

	/** `takeSnapshot` returns the live, unfiltered crew. Screens with one `stateFolder` share the command. */
	constructor(
		settings: AlertSettings,
		outputs: AlertOutputs,
		takeSnapshot: () => Snapshot,
		stateFolder: string,
		hosts: Hosts,
	) {
		this.#settings = settings;
		this.#outputs = outputs;
		this.#command = settings.command
			? new AlertCommand(settings.command, outputs.report)
			: undefined;
		this.#claims = new Claims(stateFolder, settings.command ?? '');
		this.#takeSnapshot = takeSnapshot;
		this.#hosts = hosts;
		this.#needs = new Needs(takeSnapshot(), Date.now());
	}

	/** To be called whenever the crew may have changed. */
	check(): void {
		const snapshot = this.#refresh();
		this.#ring(snapshot);
		if (this.#isBatching || this.#dueAt('new', snapshot).length === 0) return;
		this.#isBatching = true;
		setTimeout(() => this.#announce(), batchDelay);
	}

	#refresh(): Snapshot {
		const snapshot = this.#takeSnapshot();
		this.#needs.update(snapshot);
		return snapshot;
	}

	/** The open needs that deserve an alert and are at `stage`. */
	#dueAt(stage: Stage, snapshot: Snapshot): [Need, Alarm][] {
		const {types} = this.#settings;
		return [...this.#needs.open].filter(
			([need, alarm]) =>
				need.isNew &&
				(this.#stages.get(need) ?? 'new') === stage &&
				(!types || types.includes(alarm.type)) &&
				!isShortTurn(alarm, snapshot),
		);
	}

	#announce(): void {
		const snapshot = this.#refresh();
		this.#isBatching = false;
		const panes = new Map(shownTurns(snapshot).map(({fact, pane}) => [fact, pane]));
		const clients = lazy(listClients);
		for (const [need, alarm] of this.#dueAt('new', snapshot)) {
			this.#stages.set(need, 'checked');
			const pane = panes.get(alarm.fact);
			const host = this.#hosts.named(alarm.fact.sentBy);
			if (host) void this.#announceFar(need, alarm, host, pane, clients);
			// Only a finished turn waits for tmux's answer, so a slow tmux delays no prompt.
			else if (pane)
				void clients().then(
					(all) => isLookingAt(pane, all) || this.#alertLate(need, alarm, snapshot),
				);
			else this.#alert(need, alarm, snapshot);
		}
		this.#ring(snapshot);
	}

	/** A stall or a guessed prompt is inferred from silence, so the host must first show that it is still there. */
	async #announceFar(
		need: Need,
		alarm: Alarm,
		host: Host,
		pane: string | undefined,
		localClients: () => Promise<Client[]>,
	): Promise<void> {
		const isHeard = await host.isHeardSince(raisedAt(alarm));
		const here = pane ? await localClients() : [];
		const snapshot = this.#refresh();
		if (!isHeard || !this.#needs.open.has(need)) {
			this.#stages.set(need, 'new');
			this.check();
		} else if (!pane || !isLookingAtFar(pane, farClients(snapshot), here))
			this.#alertLate(need, alarm, snapshot);
	}

	#alertLate(need: Need, alarm: Alarm, snapshot: Snapshot): void {
		this.#alert(need, alarm, snapshot);
		// The needs of one batch then ring together.
		setImmediate(() => this.check());
	}

	#alert(need: Need, alarm: Alarm, snapshot: Snapshot): void {
		this.#stages.set(need, 'announced');
		this.#command?.run({
			input: `${plainJson(alertOf(alarm, snapshot))}\n`,
			claim: () => this.#claims.claim(alarm, snapshot.query.crew),
		});
	}

	#ring(snapshot: Snapshot): void {
		const due = this.#dueAt('announced', snapshot);
		if (this.#isBellCoolingDown || due.length === 0) return;
		for (const [need] of due) this.#stages.set(need, 'rung');
		const summaries = due.map(([, alarm]) => summaryOf(alarm, snapshot));
		if (this.#settings.bell) this.#outputs.ring();
		if (this.#settings.notify) this.#outputs.notify(listSome(summaries, 3));
		this.#isBellCoolingDown = true;
		setTimeout(() => {
			this.#isBellCoolingDown = false;
			this.check();
		}, minBellInterval);
	}
}

function isShortTurn({type, fact}: Alarm, snapshot: Snapshot): boolean {
	if (type !== 'turn' || fact.table !== 'waits') return false;
	// The first test spares most turns the search for answers.
	return (
		(fact.note.turnLength ?? 0) <= minTurnLength || unattendedFor(fact, snapshot) <= minTurnLength
	);
}

function summaryOf(alarm: Alarm, {at, fullNameOf}: Snapshot): string {
	return plainText(describeAlarm(alarm, at, fullNameOf));
}

function alertOf(alarm: Alarm, snapshot: Snapshot): object {
	const {type, fact} = alarm;
	return {
		type,
		agent: fact.agent ?? null,
		host: fact.host ?? null,
		work: fact.work ?? null,
		kind: fact.kind ?? null,
		severity: (fact.table === 'findings' && fact.note.severity) || null,
		...reasonToJson(fact),
		started_at: toTimestamp(countedFrom(fact)),
		source: fact.provenance,
		summary: summaryOf(alarm, snapshot),
	};
}
