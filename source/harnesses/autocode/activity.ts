import validator from '../../../schemas/autocode-activity.schema.json?validator';
import type {JsonObject, LogKind} from '../../parsing/format.ts';
import {accept, type Optional, textOf} from '../../parsing/validation.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {roleOf, runOfFolder, stageNamed} from './names.ts';
import type {AutocodeRow, RunRow} from './rows.ts';
import {statusOf} from './statuses.ts';

type Usage = Optional<Record<'input_tokens' | 'cached_input_tokens' | 'output_tokens', number>>;

type Line = {readonly event: string; readonly at: string} & Optional<
	Record<
		'status' | 'stage' | 'role' | 'route_role' | 'engine' | 'model' | 'task_id' | 'started_at',
		string
	> &
		Record<'iteration' | 'duration_seconds' | 'exit_code', number> & {
			timed_out: boolean;
			tokens: Usage;
		}
>;

const validLine = validator<Line>();

/** A run's activity.jsonl. */
export const activityLog: LogKind<AutocodeRow> = {
	shape: 'lines',
	recognises: isActivityLine,
	open(sink) {
		const run = runOfFolder(sink.file);
		return (line) => {
			if (!accept(validLine, line, sink)) return;
			const at = timeOf(line.at);
			sink.add(rowOf(line, {at, file: sink.file, line: sink.line, run, witness: 'activity'}));
		};
	},
};

function isActivityLine(value: JsonObject): boolean {
	if (!('at' in value) || 'ts' in value || 'type' in value) return false;
	if (value.event === 'transition') return 'status' in value;
	if (value.event === 'invocation') return 'program' in value || 'flags' in value;
	return value.event === 'stage_started' || value.event === 'stage_finished';
}

function rowOf(line: Line, base: RunRow): AutocodeRow {
	const {event, duration_seconds: seconds} = line;
	const task = textOf(line.task_id);
	const iteration = line.iteration ?? undefined;
	const stage = stageNamed(textOf(line.stage));
	if (event === 'transition') {
		return {...base, type: 'status', status: statusOf(line.status), task, iteration};
	}
	if (event !== 'stage_started' && event !== 'stage_finished') {
		return {...base, type: 'step', name: event};
	}
	// The runner books some steps of its own as stages, with no model behind them.
	if (line.engine === 'runner') return {...base, type: 'step', name: `runner ${stage ?? 'step'}`};
	const fields = {
		...base,
		stage,
		role: roleOf(line),
		model: textOf(line.model),
		task,
		iteration,
		startedAt: timeOf(line.started_at),
	};
	if (event === 'stage_started') return {...fields, type: 'start'};
	return {
		...fields,
		type: 'finish',
		duration: typeof seconds === 'number' && seconds >= 0 ? seconds * second : undefined,
		exitCode: line.exit_code ?? undefined,
		timedOut: line.timed_out === true,
		tokens: tokensOf(line.tokens ?? {}),
	};
}

/** Autocode's input includes the cached part; the crew's does not. */
function tokensOf(usage: Usage): Tokens | undefined {
	const {input_tokens: input, cached_input_tokens: cached, output_tokens: output} = usage;
	if (typeof (input ?? cached ?? output) !== 'number') return undefined;
	return [Math.max(0, (input ?? 0) - (cached ?? 0)), output ?? 0, 0, cached ?? 0];
}
