import {failureWords, hasType, isMatch} from '../crew/incidents/incident-types.ts';
import {listIncidents} from '../crew/incidents/incidents.ts';
import {incidentFields, incidentsToJson, incidentToJson} from '../crew/json/stats-json.ts';
import {unreadCell} from '../crew/query/unread.ts';
import {toCsv} from '../text/csv.ts';
import {plural} from '../text/words.ts';
import {choiceOf, type Options} from './flags/options.ts';
import {openForSharing} from './opening/open-for-sharing.ts';
import {chooseForm, writeForm} from './output/table-output.ts';
import {warn} from './output/warnings.ts';

export async function run(options: Options): Promise<void> {
	const typed = (options.flags.failOn ?? []).flatMap((list) => list.split(','));
	const words = new Set(typed.map((word) => choiceOf('--fail-on', word.trim(), failureWords)));
	const form = chooseForm(options);
	const opened = await openForSharing(options);
	const {snapshot, window, showPath} = opened;
	const unread = unreadCell(snapshot.query.crew.unread);
	const incidents = listIncidents(snapshot.query)
		.filter(hasType)
		.map((incident) => {
			const {file, line} = incident.origin;
			return {...incident, origin: {file: {path: showPath(file.path)}, line}};
		});
	const matches = [...words].flatMap((word) => {
		const count = incidents.filter((incident) => isMatch(incident, word)).length;
		return count > 0 ? plural(count, word === 'critical' ? 'critical finding' : word) : [];
	});
	const isInconclusive = words.size > 0 && matches.length === 0 && unread !== '';
	// Set before writing, so that it holds even if the reader stops early, as `| head` does.
	if (matches.length > 0) process.exitCode = 3;
	if (isInconclusive) process.exitCode = 1;
	const forms = {
		table: async () =>
			(await import('../ui/printed/incidents.ts')).incidentsPage(snapshot, window, incidents),
		json: () => incidentsToJson(snapshot, incidents),
		csv: () =>
			toCsv(
				incidents.map((incident) => ({...incidentToJson(incident, snapshot), unread})),
				// Programs may take the columns by position, so newer ones come last.
				[...incidentFields, 'unread', 'host'],
			),
	};
	await writeForm(form, forms, options, opened);
	if (matches.length > 0) warn(`--fail-on matched ${matches.join(', ')}`);
	if (isInconclusive) warn('--fail-on matched nothing, but not every source could be read');
}
