// All by which the live screen reaches a person who is not looking at it.
import {Alerter} from '../alerts/alerter.ts';
import type {Dismissals} from '../alerts/dismissals.ts';
import {listAlarms} from '../crew/alarms.ts';
import type {Crew} from '../crew/crew.ts';
import {type Snapshot, takeSnapshot} from '../crew/snapshot.ts';
import {windowStart} from '../crew/view.ts';
import type {AlertSettings} from '../settings/settings.ts';
import {notificationCodes} from '../terminal/notification.ts';
import type {Screen} from '../terminal/screen.ts';
import type {Scene} from '../ui/scene.ts';
import {lastDay} from './open-crew.ts';

export type AlertSetup = {
	readonly settings: AlertSettings;
	readonly screen: Screen;
	readonly dismissals: Dismissals;
	/** As it was at the start. */
	readonly crew: Crew;
	readonly onTrouble: (trouble: string | undefined) => void;
};

/** Returns what is to be called after each frame. */
export function startAlerts(setup: AlertSetup): (scene: Scene) => void {
	const {settings, screen, dismissals, crew, onTrouble} = setup;
	const alerter = new Alerter(
		settings,
		{
			ring: () => screen.write('\u0007'),
			notify: (text) => screen.write(notificationCodes(text, process.env)),
			report: (failure) => onTrouble(failure && `The alert command failed: ${failure}`),
		},
		wholeCrewNow(crew),
	);
	return ({isLive, isFiltered, snapshot, world}) => {
		const present = isLive && !isFiltered ? snapshot : wholeCrewNow(world.crew);
		alerter.watch(present);
		const alarms = listAlarms(present);
		if (alarms.length > 0) dismissals.reload();
		const count = alarms.filter(({fact}) => !dismissals.has(fact, present.at)).length;
		screen.setTitle(count === 0 ? 'crew-top' : `(${count}) crew-top`);
	};
}

function wholeCrewNow(crew: Crew): Snapshot {
	const at = crew.present(Date.now());
	return takeSnapshot(crew, {at, since: windowStart(lastDay, at), filter: {}});
}
