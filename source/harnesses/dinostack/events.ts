// Parses the events and each developer's session log, which share one envelope.
import validator from '../../../schemas/dinostack-event.schema.json?validator';
import type {JsonObject, LogKind, Sink} from '../../parsing/format.ts';
import {keywords} from '../../parsing/keywords.ts';
import {type NamedTokens, tokensOf} from '../../parsing/tokens.ts';
import {accept, isObject, type Optional, textOf} from '../../parsing/validation.ts';
import {digest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Completion, DinoStackRow, Notice} from './rows.ts';

type Event<Data = JsonObject> = {readonly ts: string; readonly event: string} & Optional<{
	agent: string;
	task_id: string;
	session_uuid: string;
	developer_id: string;
	data: Data;
}>;

type SpawnData = Optional<{
	source: string;
	session_uuid: string;
	tool_use_id: string;
	agent_id: string;
	spawn_id: string;
	paired_spawn_id: string;
	agent_source: string;
	model: string;
	tokens: NamedTokens;
	findings_count: Optional<{critical: number}>;
	signed_off: boolean;
	iteration: number;
	unit_key: string;
	qa_result: string;
	status: unknown;
}>;

type Total = {readonly session_uuid: string} & Optional<{data: Optional<{tokens: NamedTokens}>}>;

const validEvent = validator<Event>();
const validSpawn = validator<Optional<{data: SpawnData}>>('spawn');
const validTotal = validator<Total>('total');

export const eventsLog: LogKind<DinoStackRow> = {
	shape: 'lines',
	recognises: (value) => 'ts' in value && typeof value.event === 'string' && isDinoStack(value),
	open(sink) {
		let isOpened = false;
		return (value) => {
			if (!isOpened && validEvent(value)) {
				isOpened = true;
				sink.add({type: 'opening', at: timeOf(value.ts), file: sink.file, line: sink.line});
			}
			addEvent(value, sink);
		};
	},
};

function addEvent(value: JsonObject, sink: Sink<DinoStackRow>): void {
	if (!accept(validEvent, value, sink)) return;
	if (value.event === 'spawn_start' || value.event === 'spawn_complete') {
		if (accept(validSpawn, value, sink)) addSpawn(value, sink);
		return;
	}
	const data = value.data ?? {};
	const notice = noticeOf(value.event, data);
	if (!notice) return;
	sink.add({
		type: 'notice',
		at: timeOf(value.ts),
		file: sink.file,
		line: sink.line,
		role: textOf(value.agent),
		task: textOf(data.original_task_id) ?? textOf(value.task_id),
		session: textOf(data.session_uuid),
		notice,
	});
}

/** Many logs have `ts` and `event`; it takes one more sign to claim one. */
function isDinoStack(value: JsonObject): boolean {
	return 'phase' in value || value.event === 'spawn_start' || value.event === 'spawn_complete';
}

export const sessionLog: LogKind<DinoStackRow> = {
	shape: 'lines',
	replaced: true,
	recognises: (value) => value.event === 'session_total' && 'session_uuid' in value,
	// An old events log may begin with a total.
	open: (sink) => (value) => (value.event === 'session_total' ? addTotal : addEvent)(value, sink),
};

function addTotal(value: JsonObject, sink: Sink<DinoStackRow>): void {
	if (!accept(validEvent, value, sink) || !accept(validTotal, value, sink)) return;
	sink.add({
		type: 'total',
		at: timeOf(value.ts),
		file: sink.file,
		line: sink.line,
		session: value.session_uuid,
		developer: textOf(value.developer_id),
		tokens: tokensOf(value.data?.tokens),
	});
}

const qaResultOf = keywords(['PASS', 'FAIL', 'PARTIAL', 'INCONCLUSIVE', 'BLOCKED']);
/** The conductor words a status as it likes. */
const failedStatus =
	/^\s*(fail|error|crash|timeout|timed.?out|abort|cancel|kill|interrupt|blocked)/i;
const noData: SpawnData = {};

function addSpawn(event: Event<SpawnData>, sink: Sink<DinoStackRow>): void {
	const data = event.data ?? noData;
	const hook = data.source === 'hook';
	const role = event.agent || 'conductor';
	let completion: Completion | undefined;
	if (event.event === 'spawn_complete') {
		const tokens = tokensOf(data.tokens);
		// Claude Code fires the hook for its internal helpers too. They leave no call and no tokens.
		const phantom = hook && !data.tool_use_id && !tokens;
		if (phantom && (role === 'unknown' || !event.agent)) return;
		const hasVerdict = typeof data.signed_off === 'boolean' || Boolean(data.qa_result);
		completion = {
			agent: digest(data.agent_id),
			tokens,
			model: data.model || undefined,
			doubtful: phantom && data.agent_source === 'paired_start',
			hasFailed: !hasVerdict && failedStatus.test(textOf(data.status) ?? ''),
			signedOff: data.signed_off ?? undefined,
			criticalFindings: data.findings_count?.critical ?? 0,
			round: data.iteration ?? 0,
			unit: data.unit_key || undefined,
			qaResult: data.qa_result ? qaResultOf(data.qa_result) : undefined,
		};
	}
	sink.add({
		type: 'spawn',
		at: timeOf(event.ts),
		file: sink.file,
		line: sink.line,
		role,
		task: event.task_id || undefined,
		session: data.session_uuid || undefined,
		hook,
		call: digest(data.tool_use_id),
		spawn: digest(completion ? data.paired_spawn_id : data.spawn_id),
		completion,
	});
}

function noticeOf(name: string, data: JsonObject): Notice | undefined {
	switch (name) {
		case 'session_total':
		case 'subagent_stop_internal':
			return undefined;
		case 'conductor_overreach': {
			const calls = data.conductor_tool_calls;
			return {event: 'overreach', toolCalls: typeof calls === 'number' ? calls : undefined};
		}
		case 'meta_review_complete':
			return disagreementIn(data) ?? {event: 'other', name};
		case 'tool_failure_workaround': {
			const tool = textOf(data.tool);
			return tool ? {event: 'workaround', tool} : {event: 'other', name};
		}
		case 'tracker_writeback':
			return {event: 'writeback', outcome: textOf(data.outcome)};
		default:
			return {event: 'other', name};
	}
}

function disagreementIn(data: JsonObject): Notice | undefined {
	const divergence = isObject(data.divergence) ? data.divergence : {};
	// Writers give either a count or the list of what was missed.
	const count = (missed: unknown): number => {
		if (Array.isArray(missed)) return missed.length;
		return isObject(missed) ? 0 : Number(missed) || 0;
	};
	const missed = {
		critical: count(divergence.critical_missed),
		major: count(divergence.major_missed),
		minor: count(divergence.minor_missed),
	};
	const disagrees =
		typeof data.agreement === 'boolean' ? !data.agreement : missed.critical + missed.major > 0;
	return disagrees ? {event: 'disagreement', missed} : undefined;
}
