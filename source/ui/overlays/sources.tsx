import type {ReactElement} from 'react';
import type {SourceSummary} from '../../crew/query/crew.ts';
import type {HostStatus} from '../../crew/query/host-status.ts';
import {describeStatus, hostFormat} from '../../crew/query/host-status.ts';
import {unreadNotes} from '../../crew/query/unread.ts';
import type {SourceHealth} from '../../processes/observer.ts';
import {formatDate, formatSeconds} from '../../text/clock.ts';
import {formatDuration, second} from '../../text/duration.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import type {ScreenModel} from '../screen-model.ts';
import {Sheet} from '../sheet.ts';
import type {TableData} from '../table.ts';

const mostListed = 200;

export function Sources(props: PaneProps): ReactElement {
	return (
		<Pane
			{...props}
			title="Sources"
			count={formatCount(props.model.crew.sources.length)}
			empty="none"
		/>
	);
}

/** Those with trouble first, then the newest. */
export function sourcesTable(model: ScreenModel): TableData {
	const sheet = new Sheet(model.size);
	const {crew, polling, trouble, switchedOff = [], processSources = []} = model;
	if (trouble) sheet.text(trouble, 'bad');
	if (polling) sheet.text(`Polling the files: ${polling}.`);
	for (const host of crew.hosts)
		describeHost(
			sheet,
			host,
			crew.sources.find(({path, format}) => format === hostFormat && path === host.name),
		);
	for (const notice of [...switchedOff, ...unreadNotes(crew.unreadFiles)])
		sheet.text(notice, 'warn');
	for (const source of processSources) describeProcessSource(sheet, source);
	const sources = crew.sources
		.filter(({format}) => format !== hostFormat)
		.toSorted(
			(a, b) => Number(!a.trouble) - Number(!b.trouble) || (b.newest ?? 0) - (a.newest ?? 0),
		);
	for (const source of sources.slice(0, mostListed)) {
		sheet.text(source.path);
		sheet.entry(`  ${source.format ?? 'no format'}`, figuresOf(source));
		if (source.trouble) sheet.entry('', source.trouble, 'warn');
	}
	if (sources.length > mostListed)
		sheet.text(`and ${formatCount(sources.length - mostListed)} more`);
	if (crew.skipped > 0) sheet.text('crew-top check lists every skipped row.', 'dim');
	return sheet.toTable();
}

function describeHost(sheet: Sheet, host: HostStatus, sent: SourceSummary | undefined): void {
	const {name, state, version, clockOffset} = host;
	const clockError = Math.round(Math.abs(clockOffset) / second) * second;
	const facts = [
		describeStatus(host),
		state === 'connected' && `crew-top ${version}`,
		state === 'connected' && plural(sent?.rows ?? 0, 'session'),
		sent?.trouble,
		clockError > 0 &&
			`its clock is ${formatDuration(clockError)} ${clockOffset > 0 ? 'behind' : 'ahead'}, and times are corrected`,
	];
	sheet.text(name);
	sheet.entry('  connection', phrase(facts, '; '), state === 'unreachable' ? 'warn' : undefined);
}

function describeProcessSource(sheet: Sheet, source: SourceHealth): void {
	const {label, fallback, path, state, detail} = source;
	if (path) sheet.text(path);
	const text = state === 'ok' ? detail : `${detail}; ${fallback}`;
	sheet.entry(path ? `  ${label}` : label, text, state === 'failing' ? 'warn' : undefined);
}

function figuresOf({rows, skipped, newest, hasEnded}: SourceSummary): string {
	return phrase(
		[
			plural(rows, 'row'),
			`${formatCount(skipped)} skipped`,
			newest !== undefined && `newest ${formatDate(newest)} ${formatSeconds(newest)}`,
			hasEnded && 'the pipe has ended',
		],
		', ',
	);
}
