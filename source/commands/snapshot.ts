import type {Dismissals} from '../alerts/dismissals.ts';
import {snapshotToJson} from '../crew/json/snapshot-json.ts';
import {unreadNotes} from '../crew/query/unread.ts';
import {inOrderOfAlarms} from '../crew/snapshot/needs-you.ts';
import {plainJson, plainText} from '../text/plain.ts';
import type {Options} from './flags/options.ts';
import {type Defaults, type Opened, openCrew, sourcesOf} from './opening/open-crew.ts';
import {updateDismissals} from './opening/open-for-needs.ts';

export async function run(
	options: Options,
	defaults: Defaults = {at: 'present', window: 'all'},
): Promise<void> {
	const opened = await openCrew(options, {...defaults, tellsOfHosts: true});
	const dismissals = await updateDismissals(opened.snapshot, options);
	const text = options.flags.json
		? plainJson(jsonOf(opened, dismissals), 2)
		: await frameOf(opened, options, dismissals);
	process.stdout.write(`${text}\n`);
}

/** A finished turn that was jumped to is no need any more. An alarm that was only dismissed still is. */
function jsonOf({snapshot, inputs}: Opened, dismissals: Dismissals): object {
	const alarms = snapshot.alarms.filter(({fact}) => !dismissals.wasVisited(fact, snapshot.at));
	return {
		...snapshotToJson({...snapshot, alarms, agents: inOrderOfAlarms(snapshot.agents, alarms)}),
		process_sources: inputs.processes.health.map(({kind, path, state, detail}) => ({
			kind,
			path: path ?? null,
			state,
			detail,
		})),
	};
}

async function frameOf(
	{inputs, snapshot, window}: Opened,
	options: Options,
	dismissals: Dismissals,
): Promise<string> {
	const {printFrame} = await import('../ui/print-frame.tsx');
	const input = sourcesOf('still', inputs, options, dismissals);
	const choices = {playhead: snapshot.at, filter: snapshot.query.view.filter, window};
	const notes = unreadNotes(inputs.crew.unread).map(plainText);
	return [printFrame(input, choices, options.ascii), ...notes].join('\n');
}
