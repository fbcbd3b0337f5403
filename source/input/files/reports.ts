// What each input came to: for the sources view, the snapshot and `check`.

import type {SourceSummary} from '../../crew/query/crew.ts';
import type {Unread} from '../../crew/query/unread.ts';
import {groupBy} from '../../store/maps.ts';
import {greatest, sum} from '../../store/numbers.ts';
import {phrase} from '../../text/words.ts';
import {endOfTime, type SourceFile, startOfTime} from '../../timeline/vocabulary.ts';
import type {Failure, Problem, Problems, Source} from '../rows/source.ts';
import {FilelessSource} from '../rows/source.ts';
import type {Files} from './files.ts';
import {unknownLayout} from './sqlite.ts';

export type SourceReport = SourceSummary & {
	readonly isNamed: boolean;
	readonly isMissing: boolean;
	/** Why the file as it is now cannot be used. */
	readonly failure: Failure | undefined;
	/** Why it could not be opened or read to its end, whatever it holds. */
	readonly readFault: string | undefined;
	readonly problems: readonly Problem[];
	readonly warnings: readonly Problem[];
	readonly warningCount: number;
};

/** One report a path. A path that was truncated or rotated has had several sources. */
export function reportOn(
	files: Files,
	readerWarnings: (file: SourceFile) => Problems | undefined,
): SourceReport[] {
	const byName = groupBy(files.sources, (source) => source.file.path);
	const reports: SourceReport[] = [];
	const report = (name: string, sources: Source[], state: PathState): void => {
		const warnings = sources.flatMap((source) =>
			[source.warnings, readerWarnings(source.file) ?? []].flat(),
		);
		reports.push(summarise(name, sources, warnings, state));
	};

	for (const file of files.watched.values()) {
		if (files.pipes.has(file.path) || file.isAlias || file.stats?.isDirectory()) continue;
		const sources = byName.get(file.name) ?? [];
		const isNamed = file.howFound === 'named';
		const all = file.refused ? [...sources, file.refused] : sources;
		const readFault =
			(file.isMissing || file.trouble === unknownLayout ? undefined : file.trouble) ??
			all.findLast(({breakCause}) => breakCause)?.breakCause;
		// What cannot be read may well be a log.
		const isRecognised = readFault || all.some((source) => source.format);
		if (!isRecognised && !isNamed && (file.isMissing || file.howFound === 'stray')) continue;
		// A database that holds only other projects' sessions is no source of this one.
		if (file.scope && !file.trouble && !sources.some(hasRead)) continue;
		const cause = file.isMissing && !isNamed ? undefined : file.trouble;
		const failure = file.refused?.failure ?? (cause === undefined ? undefined : {cause});
		report(file.name, sources, {
			isNamed,
			isMissing: file.isMissing,
			failure,
			readFault,
			refused: file.refused,
		});
	}
	for (const {intake, hasEnded} of files.pipes.values()) {
		const {source} = intake;
		report(source.file.path, [source], {
			isNamed: true,
			isMissing: false,
			failure: source.failure,
			readFault: source.breakCause,
			hasEnded,
		});
	}
	return reports;
}

const hasRead = ({rows, skipped}: Source): boolean => rows + skipped.count > 0;

type PathState = Pick<
	SourceReport,
	'isNamed' | 'isMissing' | 'failure' | 'readFault' | 'hasEnded'
> & {
	readonly refused?: Source | undefined;
};

function summarise(
	path: string,
	sources: Source[],
	warnings: Problems[],
	{refused, ...state}: PathState,
): SourceReport {
	const problems = sources
		.flatMap((source) => source.skipped.first)
		.sort((a, b) => a.line - b.line);
	const newestUpTo = (time: number): number | undefined => {
		const newest = greatest(sources.map((source) => source.newestUpTo(time)));
		return newest === startOfTime ? undefined : newest;
	};
	const rows = sum(sources.map((source) => source.rows));
	const skipped = sum(sources.map((source) => source.skipped.count));
	const [first] = problems;
	return {
		...state,
		path,
		format: (sources.findLast((source) => source.format) ?? refused)?.format?.name,
		rows,
		// A file that is refused whole counts as one bad row.
		skipped: skipped + (refused ? 1 : 0),
		newest: newestUpTo(endOfTime),
		newestUpTo,
		trouble:
			state.failure?.cause ??
			(first && phrase([first.pointer ?? `line ${first.line}`, first.cause], ': ')),
		problems,
		warnings: warnings.flatMap((each) => each.first),
		warningCount: sum(warnings.map((each) => each.count)),
	};
}

/** For a source that is no log, and has one row for each of these times. */
export function reportOfTimes(path: string, format: string, times: number[]): SourceReport {
	const source = new FilelessSource();
	for (const at of times) source.add({at, file: source.file, line: 0});
	const state = {isNamed: false, isMissing: false, failure: undefined, readFault: undefined};
	return {...summarise(path, [source], [], state), format, rows: times.length};
}

export function unreadAmong(reports: readonly SourceReport[]): Unread[] {
	return reports.flatMap(({path, failure, readFault}) => {
		const cause = failure?.cause ?? readFault;
		return cause === undefined ? [] : {path, cause};
	});
}

/** Why a file that was named has nothing to show, if that is so. */
export function whyUnusable(report: SourceReport): string | undefined {
	if (report.rows > 0 || !report.isNamed) return undefined;
	if (report.failure) return `${report.path}: ${report.failure.cause}`;
	return report.skipped > 0 ? `${report.path}: no usable row (${report.trouble})` : undefined;
}
