// state.json is one picture of a run. It becomes rows at the times that it names.
import validator from '../../../schemas/autocode-state.schema.json?validator';
import type {DocumentKind, JsonObject, Sink} from '../../parsing/format.ts';
import {
	accept,
	isObject,
	type Optional,
	parseJsonDocument,
	textOf,
} from '../../parsing/validation.ts';
import {greatest} from '../../store/numbers.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {UserError} from '../../text/user-error.ts';
import {EventList} from './events.ts';
import {placeOf, roleOf, runOfFolder, stageNamed} from './names.ts';
import type {AutocodeRow, Pulse, RunRow} from './rows.ts';
import {needOf, statusOf} from './statuses.ts';

type Activity = Optional<{
	activity: string;
	observed_at: string;
	idle_seconds: number;
	idle_limit_seconds: number;
	tool_elapsed_seconds: number;
	tool_limit_seconds: number;
}>;

type State = Optional<{
	status: string;
	created_at: string;
	iteration: number;
	current_task: Optional<{id: string; milestone_id: string; assigned_at: string}>;
	active_stage: Optional<{
		stage: string;
		role: string;
		route_role: string;
		started_at: string;
		launch_route: Optional<{model: string}>;
		activity: Activity;
	}>;
	progress_checkpoint: Optional<{at: number}>;
	orchestration_batch: Optional<{id: string}>;
	stages: unknown[];
	pending_questions: unknown[];
	user_events: unknown[];
}>;

const validState = validator<State>();

export const stateFile: DocumentKind<AutocodeRow> = {
	shape: 'document',
	recognises: isStateFile,
	parse(text, sink, disk) {
		const state = goodFieldsOf(parseJsonDocument(text), sink);
		if (!state.status && !state.user_events && !state.active_stage) {
			throw new UserError('not the state of a run: it has no "status"');
		}
		const run = runOfFolder(sink.file);
		const events = new EventList(sink, run, 'state');
		const good = state.user_events?.filter((event, index) =>
			events.take(event, `user_events[${index}]`),
		);
		const heartbeat = heartbeatOf(state, events.lastReply);
		const at = timeOfState(state, heartbeat ?? events.lastTime) ?? disk.modifiedAt(sink.file.path);
		if (at === undefined) throw new UserError('"created_at" is missing');
		events.release(timeOf(state.created_at) ?? at);
		const base = {at: Math.floor(at), file: sink.file, line: 0, run, witness: 'state'} as const;
		for (const row of rowsOf(state, base, pulseOf(state, heartbeat))) sink.add(row);
		sink.countItems(1 + (good?.length ?? 0));
	},
};

// Autocode sorts its keys, so the head of a large state may hold only those early in the alphabet.
const sureSign =
	/"(user_events|orchestration_batch|progress_checkpoint|brief_feedback|automatic_\w+_recoveries)"\s*:|"status"\s*:\s*"(WAITING_FOR_(USER|DEPENDENCY)|AWAITING_GOAL_APPROVAL|BLOCKED_HUMAN|RESOLVER_PENDING|TASK_COMPLETE|PAUSED_\w+)"/;
const likelySigns = [
	/"acceptance_criteria"\s*:/,
	/"contract_history"\s*:/,
	/"active_stage"\s*:/,
	/"current_task"\s*:/,
	/"next_stage"\s*:/,
	/"pending_questions"\s*:/,
	/"launch_route"\s*:/,
	/"iteration"\s*:/,
	/"status"\s*:\s*"(RUNNING|COMPLETE|BUILT)"/,
];

function isStateFile(head: string): boolean {
	if (!head.startsWith('{') || /"schema_version"\s*:\s*"[^"]*crew/i.test(head)) return false;
	return sureSign.test(head) || likelySigns.filter((sign) => sign.test(head)).length >= 2;
}

function goodFieldsOf(document: JsonObject, sink: Sink<AutocodeRow>): State {
	const good = Object.entries(document).filter(([name, value]) =>
		accept(validState, {[name]: value}, sink, name),
	);
	return Object.fromEntries(good);
}

/** A run that is between stages, and has had a reply since its heartbeat, was waiting until then. */
function heartbeatOf(state: State, lastReply: number | undefined): number | undefined {
	const seconds = state.progress_checkpoint?.at;
	if (typeof seconds !== 'number') return undefined;
	const hasMovedOn = !state.active_stage && !needOf(statusOf(state.status));
	return greatest([Math.floor(seconds * second), hasMovedOn ? lastReply : undefined]);
}

/** When the status was last known to hold. */
function timeOfState(state: State, lastWord: number | undefined): number | undefined {
	const at = greatest([
		lastWord,
		timeOf(state.created_at),
		timeOf(state.current_task?.assigned_at),
		timeOf(state.active_stage?.started_at),
		timeOf(state.active_stage?.activity?.observed_at),
	]);
	return Number.isFinite(at) ? at : undefined;
}

function* rowsOf(state: State, base: RunRow, pulse: Pulse): Iterable<AutocodeRow> {
	const {current_task: current, active_stage: active} = state;
	const task = textOf(current?.id);
	const iteration = state.iteration ?? undefined;
	const createdAt = timeOf(state.created_at);
	const startedAt = timeOf(active?.started_at);
	// A Builder's state begins as a copy of its parent's, whose date it may keep.
	if (createdAt !== undefined && placeOf(base.file).batch === undefined) {
		yield {...base, at: createdAt, type: 'task', task: undefined, milestone: undefined};
	}
	if (task) {
		const at = timeOf(current?.assigned_at) ?? startedAt ?? base.at;
		yield {...base, at, type: 'task', task, milestone: textOf(current?.milestone_id)};
	}
	if (active?.stage || active?.role) {
		yield {
			...base,
			at: startedAt ?? base.at,
			type: 'start',
			stage: stageNamed(textOf(active.stage)),
			role: roleOf(active),
			model: textOf(active.launch_route?.model),
			task: undefined,
			iteration,
			startedAt,
		};
	}
	const status = statusOf(state.status);
	yield {...base, type: 'status', status, task, iteration, pulse};
}

function pulseOf(state: State, heartbeat: number | undefined): Pulse {
	const activity = state.active_stage?.activity;
	const observedAt = timeOf(activity?.observed_at) ?? heartbeat;
	const idle = activity?.idle_seconds;
	const lastStage = state.stages?.findLast((each) => isObject(each) && each.engine !== 'runner');
	return {
		heartbeat,
		// Two clocks meet here. Rounding keeps one silence from starting anew with each heartbeat.
		lastOutput:
			observedAt !== undefined && typeof idle === 'number'
				? Math.round(observedAt / second - idle) * second
				: timeOf(activity?.observed_at),
		activity: textOf(activity?.activity),
		limit: limitOf(activity ?? {}),
		batch: textOf(state.orchestration_batch?.id),
		questions: state.pending_questions?.length ?? 0,
		lastRole: isObject(lastStage) ? roleOf(lastStage) : undefined,
	};
}

function limitOf(activity: Activity): number | undefined {
	const isInTool = typeof activity.tool_elapsed_seconds === 'number';
	const seconds = isInTool ? activity.tool_limit_seconds : activity.idle_limit_seconds;
	return seconds ? seconds * second : undefined;
}
