import type {ReactElement} from 'react';
import {shortReason} from '../../crew/incidents/describe.ts';
import {type Fact, lengthOf, silenceOf} from '../../crew/query/fact.ts';
import {titleBeside} from '../../crew/snapshot/agent-names.ts';
import {type Agent, agentStates} from '../../crew/snapshot/agent-states.ts';
import {inOrderOfAlarms} from '../../crew/snapshot/needs-you.ts';
import {clamp, greatest, sum} from '../../store/numbers.ts';
import {bold, dim, line, span, type Text, widthOf} from '../../terminal/styled-text.ts';
import {formatClock} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCompact, formatCount, markBound, phrase, plural} from '../../text/words.ts';
import {isSwapped, programWord} from '../../timeline/agent-history.ts';
import {withHost} from '../../timeline/host.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {costLabel, costPriority, modelLabel, nameLabel, sparkline, stateLabel} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Column, TableData, TableRow, TextRow} from '../table.ts';
import {agentTree} from './agent-tree.ts';

/** An agent, or with `run` one of the several that it has going. */
type AgentRow = TableRow & {
	readonly agent: Agent;
	readonly indent: string;
	readonly run?: Fact<'runs'>;
	readonly isStalled?: boolean;
};

/** The key of the line that stands for the idle sessions. */
export const foldKey = 'idle sessions';
const runsShown = 4;
const usualStateWidth = 'waiting: permission?'.length;
/** A harness may give a whole sentence as the cause of a failure. */
const longestFailure = 32;
/** What the cursor, the program, the state's sign, the age and the gaps take of a row. */
const widthOfTheRest = 22;

export function AgentsPane(props: PaneProps): ReactElement {
	const {model} = props;
	const {agents} = model.snapshot;
	const hidden = agents.length - agentTree(agents, showsFinished(model)).length;
	const dismissed = props.viewport.table.rows.filter(({isDismissed}) => isDismissed).length;
	const mayLookBack = model.choices.window !== 'all' && agents.length === 0;
	return (
		<Pane
			{...props}
			title="Agents"
			count={formatCount(agents.length)}
			remark={phrase(
				[
					dismissed > 0 && `${formatCount(dismissed)} dismissed (x)`,
					hidden > 0 && `z shows ${formatCount(hidden)} finished`,
				],
				' · ',
			)}
			empty={mayLookBack ? 'none; w looks further back' : 'none at work'}
		/>
	);
}

function showsFinished(model: ScreenModel): boolean {
	const {mode, choices, snapshot} = model;
	// In a post-mortem with nobody at work, hiding the finished ones would hide the crew.
	const isAllOver = mode === 'replay' && snapshot.agents.every(({state}) => state === 'idle');
	return model.unfolds('agents') || isAllOver || mode === 'still' || Boolean(choices.filter.agents);
}

export function agentsTable(model: ScreenModel): TableData<AgentRow> {
	const {agents, alarms} = model.snapshot;
	const inNeed = new Set(model.undismissedAlarms().map(({fact}) => fact.agent));
	const alarmed = new Set(alarms.map(({fact}) => fact.agent));
	const tree = agentTree(inOrderOfAlarms(agents, model.undismissedAlarms()), showsFinished(model));
	const rows = tree.flatMap(({agent, indent}, index) => {
		const {id, state, profile} = agent;
		const hasChildren = Boolean(tree[index + 1]?.indent);
		// A finished turn that the person has dismissed asks no more of them than an idle session.
		const isIdle = state === 'idle' || (state === 'your_turn' && !inNeed.has(id));
		const isPast = profile.transient && isIdle && !indent && !hasChildren;
		const row = {
			key: id,
			target: {agent: id},
			agent,
			indent,
			isPast,
			isPinned: inNeed.has(id),
			host: agent.host,
			isStale: agent.lostAt !== undefined,
			isDismissed: alarmed.has(id) && !inNeed.has(id),
			canWait: state === 'your_turn',
			isNested: indent !== '',
		};
		return [row, ...runRows(row, model)];
	});
	return {rows, columns: columnsOf(model, nameWidthOf(rows, model)), hasHeadings: true};
}

/** If the rows do not fit in `room`, the latest idle sessions fill it, and the rest fold into one line. */
export function foldIdle(table: TableData, room: number, model: ScreenModel): TableData {
	const idle = table.rows.filter(({isPast}) => isPast) as AgentRow[];
	if (table.rows.length <= room || idle.length < 2 || showsFinished(model)) return table;
	const {showsIdle} = model.choices;
	const roomForIdle = Math.max(0, room - 1 - (table.rows.length - idle.length));
	const latestFirst = idle.toSorted((a, b) => (b.agent.lastSign ?? 0) - (a.agent.lastSign ?? 0));
	const folded = new Set<TableRow>(latestFirst.slice(roomForIdle));
	const sessions = plural(folded.size, `${roomForIdle > 0 ? 'more ' : ''}idle session`);
	const text = () => dim(showsIdle ? `▾ ${sessions} · enter hides` : `▸ ${sessions} · enter shows`);
	const others = table.rows.filter((row) => !folded.has(row));
	return {
		...table,
		rows: [
			...others,
			{key: foldKey, text},
			...(showsIdle ? idle.filter((row) => folded.has(row)) : []),
		],
	};
}

/** An agent that needs the person has its whole name, before any column that may be dropped. */
function nameWidthOf(rows: readonly (AgentRow | TextRow)[], model: ScreenModel): number {
	// A session's name is often its whole title.
	const usual = model.snapshot.agents.some(({program}) => program) ? 26 : 14;
	const inNeed = rows.filter((row): row is AgentRow => Boolean(row.isPinned));
	return greatest([usual, ...inNeed.map((row) => widthOf(line(nameCell(row, model))))]);
}

function columnsOf(model: ScreenModel, nameWidth: number): Column<AgentRow>[] {
	const {at, agents, work, cost} = model.snapshot;
	const {width} = model.size;
	const showsProject = model.showsProjects || new Set(agents.map(({project}) => project)).size > 1;
	const longestName = Math.min(
		nameWidth,
		greatest(agents.map(({name, host}) => span(withHost(name, host)).width)),
	);
	const roomForState = width - longestName - widthOfTheRest - (showsProject ? 14 : 0);
	const titles = new Map(work.open.map(({work, note}) => [work, note.title]));
	const idWidth = greatest(agents.map((agent) => (agent.program ? 0 : workOf(agent)?.length)));
	/** For what is said of the agent, and not of each of its runs. */
	const own =
		<Value,>(of: (agent: Agent) => Value) =>
		({agent, run}: AgentRow): Value | undefined =>
			run ? undefined : of(agent);
	const quiet = own((agent) => quietFor(agent, at));
	const tokens = own((agent) => agent.tokens && sum(agent.tokens));
	return [
		{name: 'AGENT', minWidth: nameWidth, cell: (row) => nameCell(row, model)},
		{
			name: 'PROGRAM',
			hidesHeading: true,
			cell: own(({program}) => dim(programWord(program) ?? '')),
		},
		{name: 'PROJECT', minWidth: 8, priority: 8, cell: own(({project}) => showsProject && project)},
		{
			name: 'STATE',
			cell: (row) => stateCell(row, at, roomForState),
			rank: ({agent}) => -agentStates.indexOf(agent.state),
		},
		{
			name: 'PR',
			priority: 7,
			cell: own(({profile}) => profile.pullRequest !== undefined && `#${profile.pullRequest}`),
			rank: own(({profile}) => profile.pullRequest),
		},
		{name: 'MODEL', minWidth: 10, priority: 4, cell: own(({model}) => model && modelLabel(model))},
		{
			name: 'WORKING ON',
			minWidth: clamp(idWidth + 2, 10, 22),
			priority: 7,
			cell: (row) => workCell(row, titles),
		},
		{name: 'DOING', minWidth: 11, priority: 6, cell: own((agent) => doingOf(agent, roomForState))},
		{
			name: 'QUIET',
			align: 'right',
			cell: (row) =>
				row.agent.lostAt === undefined
					? optionally(formatAge, quiet(row))
					: `at ${formatClock(row.agent.lostAt)}`,
			rank: quiet,
		},
		{
			name: 'CONTEXT',
			align: 'right',
			priority: 2,
			cell: own(contextOf),
			rank: own(({context}) => context?.tokens ?? context?.percent),
		},
		{
			name: 'TOKENS',
			align: 'right',
			priority: 1,
			cell: (row) =>
				optionally((count) => markBound(formatCompact(count), model.crew), tokens(row)),
			rank: tokens,
		},
		{
			name: 'COST',
			align: 'right',
			priority: costPriority(cost, 5),
			cell: own((agent) => costLabel(agent.cost)),
			rank: own((agent) => agent.cost?.usd),
		},
		{
			name: 'ACTIVITY',
			priority: 3,
			cell: own(({activity}) => span(sparkline(activity(width < 100 ? 8 : 14) ?? []), 'accent')),
			rank: own(({activity}) => sum((activity(8) ?? []).map((level) => level ?? 0)) || undefined),
		},
	];
}

const optionally = (format: (value: number) => string, value: number | undefined): Text =>
	value !== undefined && format(value);

function nameCell({agent, indent, run}: AgentRow, {snapshot: {findings}}: ScreenModel): Text {
	const {id, name, state, children} = agent;
	if (run) return dim(`${indent}run`);
	return [
		dim(indent),
		// A sub-agent stands under its session, which names the host.
		nameLabel(indent ? name : withHost(name, agent.host), state === 'idle' ? 'dim' : 'plain'),
		children > 0 && dim(` +${children}`),
		findings?.open.some(({agent, note}) => agent === id && note.severity === 'critical') &&
			bold(' !', 'bad'),
		agent.model && isSwapped(agent.model) && span(' ≠', 'warn'),
	];
}

/** The reason stands in this column because it is never dropped. With little room it stands alone. */
function stateCell({agent, run, isStalled}: AgentRow, at: number, room: number): Text {
	const {state, cause} = agent;
	if (run) return stateLabel(isStalled ? 'stalled' : 'working', formatAge(lengthOf(run, at)));
	if (state === 'waiting' && agent.stateWithoutLog) return stateLabel(state, agent.stateWithoutLog);
	if (state !== 'waiting' || cause?.table !== 'waits') return stateLabel(state);
	const reason = shortReason(cause.note, at);
	const hasRoom = room >= usualStateWidth;
	return stateLabel(
		state,
		failureIn(agent, room) ?? phrase([(hasRoom || !reason) && 'waiting', reason], ': '),
	);
}

/** `failed: HTTP 529`, if the cause is known and there is room for it. */
function failureIn({cause}: Agent, room: number): string | undefined {
	const {reason, detail} = cause?.table === 'waits' ? cause.note : {};
	const text = `failed: ${detail}`;
	return reason === 'failed' && detail && text.length <= Math.min(room, longestFailure)
		? text
		: undefined;
}

const workOf = ({cause, running}: Agent): string | undefined => cause?.work ?? running[0]?.work;

function workCell(
	{agent, run}: AgentRow,
	titles: Map<string | undefined, string | undefined>,
): Text {
	if (!run && agent.running.length > 1) return plural(agent.running.length, 'run');
	const work = run ? run.work : workOf(agent);
	const title = work === undefined ? titleBeside(agent.profile) : titles.get(work);
	// crew-top makes up the ids of a session's todos and errands, so they say nothing.
	if (title && agent.program && work !== undefined) return title;
	return [work, title && dim(work ? ` ${title}` : title)];
}

function doingOf(agent: Agent, roomForState: number): Text {
	const {cause, doing, stateWithoutLog} = agent;
	if (stateWithoutLog) return dim('no log');
	return (
		!failureIn(agent, roomForState) && ((cause?.table === 'waits' && cause.note.detail) || doing)
	);
}

/** A stall or a wait gives the figure that the other panes give for it. */
function quietFor({cause, lastSign, running}: Agent, at: number): number | undefined {
	if (cause?.table === 'stalls') return cause.note.lengthUnknown ? undefined : silenceOf(cause, at);
	if (cause?.table === 'waits') return lengthOf(cause, at);
	// It cannot have been quiet at its work for longer than it has had it.
	const since = greatest([lastSign, running[0]?.start]);
	return since === -Infinity ? undefined : at - since;
}

function contextOf({context: {percent, tokens} = {}}: Agent): Text {
	return percent === undefined ? optionally(formatCompact, tokens) : `${Math.round(percent)}%`;
}

/** The runs of an agent that has several going, the stalled ones first. */
function runRows({agent, indent}: AgentRow, model: ScreenModel): (AgentRow | TextRow)[] {
	if (agent.running.length < 2) return [];
	const stalls = model.snapshot.stalls?.open.filter((stall) => stall.agent === agent.id);
	const stalledWork = new Set(stalls?.map(({work}) => work));
	const isStalled = (run: Fact): boolean => stalledWork.has(run.work);
	const runs = agent.running.toSorted((a, b) => Number(isStalled(b)) - Number(isStalled(a)));
	const showsAll =
		model.unfolds('agents') || model.mode === 'still' || runs.length <= runsShown + 1;
	const margin = ' '.repeat(indent.length);
	const rows = (showsAll ? runs : runs.slice(0, runsShown)).map((run, index) => ({
		key: `${run.key} ${run.origin.line}`,
		target: {agent: agent.id, work: run.work, time: run.start},
		agent,
		run,
		indent: `${margin}${index === runs.length - 1 ? '└' : '├'} `,
		isStalled: isStalled(run),
		isNested: true,
	}));
	if (showsAll) return rows;
	const text = () => dim(`${margin}└ z shows ${formatCount(runs.length - runsShown)} more runs`);
	return [...rows, {key: `${agent.id} runs`, target: {agent: agent.id}, isNested: true, text}];
}
