import type {Unread} from '../crew/query/unread.ts';
import type {SourceReport} from '../input/files/reports.ts';
import type {Problem} from '../input/rows/source.ts';
import {groupBy} from '../store/maps.ts';
import {greatest, sum} from '../store/numbers.ts';
import {compareText} from '../store/order.ts';
import {formatWithYear} from '../text/clock.ts';
import {plainJson, plainText} from '../text/plain.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {formatCount, phrase, plural} from '../text/words.ts';
import type {Options} from './flags/options.ts';
import {findInputs, nothingRead} from './opening/open-crew.ts';
import {warnOfSwitchedOff} from './opening/switched-off.ts';

/** `listed` holds the first few of `count`. */
type Remarks = {readonly listed: readonly Problem[]; readonly count: number};

type Verdict = Pick<SourceReport, 'path' | 'format' | 'rows' | 'newest' | 'failure'> & {
	readonly problems: Remarks;
	readonly warnings: Remarks;
};

export async function run(options: Options): Promise<void> {
	const inputs = findInputs(options, false);
	await inputs.load();
	const {faults, compressed} = inputs.leftOut;
	if (inputs.reports.length + faults.length === 0) throw nothingRead(inputs);
	warnOfSwitchedOff(inputs);
	const verdicts = [...inputs.reports.map(verdictOn), ...faults.map(verdictOnFault)];
	const notices = compressed.map(({path, cause}) => `left out ${path} (${cause})`);
	const isOk = verdicts.every(({problems}) => problems.count === 0);
	process.exitCode = isOk ? 0 : 1;
	if (options.flags.json) {
		const sources = verdicts.map(verdictToJson);
		const json = {
			schema_version: 'crew-top.check.v1',
			ok: isOk,
			sources,
			notices,
			unread: inputs.crew.unread,
		};
		process.stdout.write(`${plainJson(json, 2)}\n`);
		return;
	}
	const {summaryTable} = await import('../ui/summary-table.tsx');
	const lines = [...verdicts.flatMap(describe), ...notices.map((notice) => `note: ${notice}`)];
	const table = summaryTable(totalsByFormat(verdicts), options.ascii);
	process.stdout.write(`${lines.map(plainText).join('\n')}\n\n${table}\n`);
}

function verdictOn(report: SourceReport): Verdict {
	const {failure, format, problems, skipped, warnings, warningCount} = report;
	const whole = failure
		? [{line: failure.line ?? 0, pointer: undefined, cause: failure.cause}]
		: [];
	// Every line of a file of no known format is bad, and for the same reason.
	const listed = format === undefined ? whole : [...whole, ...problems];
	return {
		...report,
		problems: {listed, count: Math.max(listed.length, format === undefined ? 0 : skipped)},
		warnings: {listed: warnings.toSorted((a, b) => a.line - b.line), count: warningCount},
	};
}

function verdictOnFault({path, cause}: Unread): Verdict {
	const problems = {listed: [{line: 0, pointer: undefined, cause}], count: 1};
	const warnings = {listed: [], count: 0};
	return {
		path,
		format: undefined,
		rows: 0,
		newest: undefined,
		failure: {cause},
		problems,
		warnings,
	};
}

function describe({path, format, rows, failure, problems, warnings}: Verdict): string[] {
	const list = ({listed, count}: Remarks, noun: string, label?: string): string[] => {
		const lines = listed.map(({line, pointer, cause}) =>
			phrase([line > 0 ? `${path}:${line}` : path, pointer, label, cause], ': '),
		);
		const rest = count - listed.length;
		return rest > 0 ? [...lines, `${path}: and ${plural(rest, `more ${noun}`)}`] : lines;
	};
	const lines = [...list(problems, 'problem'), ...list(warnings, 'warning', 'warning')];
	if (format !== undefined) return [`${path}: ${format}, ${plural(rows, 'good row')}`, ...lines];
	if (lines.length === 0) return [`${path}: empty`];
	return failure?.isUnknownFormat
		? [...lines, `${path}: add --format NAME to see what each line lacks`]
		: lines;
}

function totalsByFormat(verdicts: readonly Verdict[]): Record<string, string>[] {
	return [...groupBy(verdicts, ({format}) => format ?? 'unknown')]
		.sort(([a], [b]) => compareText(a, b))
		.map(([format, group]) => {
			const total = (of: (verdict: Verdict) => number): string => formatCount(sum(group.map(of)));
			const newest = greatest(group.map((verdict) => verdict.newest));
			return {
				Format: format,
				Files: total(() => 1),
				Rows: total(({rows}) => rows),
				Problems: total(({problems}) => problems.count),
				Warnings: total(({warnings}) => warnings.count),
				'Newest row': Number.isFinite(newest) ? formatWithYear(newest) : '-',
			};
		});
}

function verdictToJson({path, format, rows, newest, problems, warnings}: Verdict): object {
	const list = ({listed}: Remarks): object[] =>
		listed.map(({line, pointer, cause}) => ({line: line || null, pointer: pointer ?? null, cause}));
	return {
		path,
		format: format ?? null,
		rows,
		newest_at: newest === undefined ? null : toTimestamp(newest),
		problem_count: problems.count,
		problems: list(problems),
		warning_count: warnings.count,
		warnings: list(warnings),
	};
}
