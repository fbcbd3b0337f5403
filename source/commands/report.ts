import {holdsStandIn} from '../harnesses/known-titles.ts';
import {toHtml} from '../report/html.ts';
import {toMarkdown} from '../report/markdown.ts';
import type {ReplaySources} from '../report/replay-command.ts';
import {buildReport} from '../report/report.ts';
import {commandNames} from '../shell/command-names.ts';
import type {Options} from './flags/options.ts';
import {snapshotForTimeAway} from './opening/activity-elsewhere.ts';
import type {Opened} from './opening/open-crew.ts';
import {openShared} from './opening/open-for-sharing.ts';
import {openWithBaseline} from './opening/open-with-baseline.ts';
import {warnOfOmissions, warnOfUnread} from './output/warnings.ts';
import {writeOutput} from './output/write-output.ts';

export async function run(options: Options): Promise<void> {
	const {output = '', html = /\.html?$/i.test(output), titles = true} = options.flags;
	const nameCommand = options.flags.commands ? commandNames : undefined;
	const opened = await openShared({...options, nameCommand}, openWithBaseline);
	const {baseline, otherInputs, showPath} = opened;
	const snapshot = await snapshotForTimeAway(options, opened.snapshot);
	const replay = replaySources(options, opened);
	const report = buildReport(snapshot, {
		isPage: html,
		withTitles: titles,
		withCommands: nameCommand !== undefined,
		showPath,
		baseline,
		replay,
	});
	const text = html ? toHtml(report) : toMarkdown(report);
	warnOfOmissions(snapshot.query);
	for (const {crew} of otherInputs) warnOfUnread(crew);
	await writeOutput([text], options, opened.inputs, ...otherInputs);
}

function replaySources({paths, flags, all}: Options, {inputs, snapshot}: Opened): ReplaySources {
	const {projects = []} = snapshot.query.view.filter;
	const valued = {
		'--format': flags.format,
		'--stall-after': flags.stallAfter,
		'--config': flags.config,
	};
	// A path may spell a title, and a pipe cannot be read again.
	const isHidden = paths.length > 0 && (flags.titles === false || inputs.files.pipes.size > 0);
	const ids = inputs.crew.agents().map(({id}) => id);
	return {
		paths: isHidden ? undefined : paths,
		flags: [
			...(all ? ['--all'] : []),
			...(flags.host ?? []).flatMap((name) => ['--host', name]),
			...(flags.titles === false ? [] : projects).flatMap((name) => ['--project', name]),
			...(flags.hosts === false ? ['--no-hosts'] : []),
			...(flags.utc ? ['--utc'] : []),
			...Object.entries(valued).flatMap(([flag, value]) => (value ? [flag, value] : [])),
		],
		agents: new Set(flags.titles === false ? ids.filter((id) => !holdsStandIn(id)) : ids),
	};
}
