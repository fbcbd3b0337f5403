// All by which the live screen reaches a person who is not looking at it. It keeps its own pace,
// because the screen may rest for a second or more between frames.

import {Alerter} from '../../alerts/alerter.ts';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {KeyWatch} from '../../alerts/key-watch.ts';
import type {Crew} from '../../crew/query/crew.ts';
import type {Filter} from '../../crew/query/view.ts';
import {windowStart} from '../../crew/query/view.ts';
import {raisedAt} from '../../crew/snapshot/alarms.ts';
import {type Snapshot, takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import type {Hosts} from '../../hosts/hosts.ts';
import type {AlertSettings} from '../../settings/settings.ts';
import {clamp, least} from '../../store/numbers.ts';
import {stateFolder} from '../../system/folders.ts';
import {notificationCodes} from '../../terminal/notification.ts';
import type {Screen} from '../../terminal/screen.ts';
import {hour, minute, second} from '../../text/duration.ts';
import {givenUpAfter} from '../../timeline/vocabulary.ts';
import {lastDay} from '../opening/open-crew.ts';
import {matchNames} from './live-view.ts';

export type AlertSetup = {
	readonly settings: AlertSettings;
	readonly screen: Pick<Screen, 'write' | 'setTitle'>;
	readonly dismissals: Dismissals;
	readonly hosts: Hosts;
	/** The crew as it is now. */
	readonly crew: () => Crew;
	/** The names in `--project`. No other filter applies to alerts, since those only tidy the screen. */
	readonly projects: Filter['projects'];
	readonly onTrouble: (trouble: string | undefined) => void;
	/** A finished turn has left "needs you", because the person has typed in its pane. */
	readonly onVisit: () => void;
};

/** Under a stream of rows, each check is followed by a rest this many times its length. */
const restPerCheck = 100;
/**
 * A rest of up to 600 ms and the alerter's own delay together stay under a second. A large crew rests
 * a millisecond for each agent, because checking all of it four times a second would take too much of a core.
 */
const longestRest = (agents: number): number => clamp(agents, 250, 2 * second);
/** An alarm lapses after a silent day with no change to the timeline, so near that time snapshots are renewed sooner. */
const snapshotLasts = {shortest: minute, longest: hour};

/** Returns what is to be called when the sources change, and after each frame. */
export function startAlerts(setup: AlertSetup): () => void {
	const {settings, screen, dismissals, hosts, crew, projects, onTrouble, onVisit} = setup;
	let latest: Present | undefined;
	const present = (): Present => {
		if (!latest || !holds(latest, crew(), Date.now()))
			latest = presentOf(crew(), Date.now(), projects);
		return latest;
	};
	const alerter = new Alerter(
		settings,
		{
			ring: () => screen.write('\u0007'),
			notify: (text) => screen.write(notificationCodes(text, process.env)),
			report: (failure) => onTrouble(failure && `The alert command failed: ${failure}`),
		},
		() => present().snapshot,
		stateFolder(),
		hosts,
	);

	let timer: NodeJS.Timeout | undefined;
	let restUntil = 0;
	/** When all the rest that is owed would be over. */
	let restedAt = 0;
	const checkIn = (delay: number): void => {
		clearTimeout(timer);
		timer = setTimeout(check, Math.max(0, delay, restUntil - performance.now()));
	};
	const check = (): void => {
		const began = performance.now();
		alerter.check();
		const {snapshot, until} = present();
		const now = crew().present(Date.now());
		const count = snapshot.alarms.filter(({fact}) => !dismissals.has(fact, now)).length;
		screen.setTitle(count === 0 ? 'crew-top' : `(${count}) crew-top`);
		const rest = restPerCheck * (performance.now() - began);
		const longest = longestRest(snapshot.agents.length);
		restedAt = Math.max(restedAt, began) + Math.min(rest, longest);
		// A prompt often comes as a line and then a process's report, so two rests may be owed before one is taken.
		restUntil = restedAt - 2 * longest;
		checkIn(until - Date.now());
	};
	const keys = new KeyWatch(dismissals);
	setInterval(async () => {
		if (latest && (await keys.check(latest.snapshot))) onVisit();
	}, second);
	return () => checkIn(0);
}

/** The whole crew, and the times on the clock between which nothing in it starts or ends. */
type Present = {readonly snapshot: Snapshot; readonly from: number; readonly until: number};

function presentOf(crew: Crew, clock: number, projects: Filter['projects']): Present {
	const {filter} = matchNames(crew, {projects});
	const at = crew.present(clock);
	const snapshot = takeSnapshot(crew, {at, since: windowStart(lastDay, at), filter});
	const untilFirstLapse = least(snapshot.alarms.map(raisedAt)) + givenUpAfter - at;
	const lasts = clamp(untilFirstLapse, snapshotLasts.shortest, snapshotLasts.longest);
	return {snapshot, from: clock, until: Math.min(crew.nextChange(clock), clock + lasts)};
}

function holds({snapshot, from, until}: Present, crew: Crew, clock: number): boolean {
	return snapshot.query.crew === crew && from <= clock && clock < until;
}
