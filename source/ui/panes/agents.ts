import {isSwapped} from '../../crew/agent-history.ts';
import {programWord, titleBeside} from '../../crew/agent-names.ts';
import type {Agent} from '../../crew/agent-states.ts';
import {shortReason, stallLength} from '../../crew/describe.ts';
import {type Fact, lengthOf} from '../../crew/fact.ts';
import {clamp, greatest, sum} from '../../store/collections.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCompact, formatCount, phrase, plural} from '../../text/words.ts';
import type {Column} from '../draw/columns.ts';
import {bold, dim, span, type Text} from '../draw/line.ts';
import {type Listing, type Row, wideRow} from '../listing.ts';
import {modelLabel, nameLabel, sparkline, stateLabel} from '../looks.ts';
import type {Scene} from '../scene.ts';
import {agentTree, type Branch} from './agent-tree.ts';

const columnsFor = (nameWidth: number): Column[] => [
	{heading: 'AGENT', least: nameWidth},
	// The program, which needs no heading.
	{},
	{heading: 'PROJECT', least: 8, priority: 8},
	{heading: 'STATE'},
	{heading: 'MODEL', least: 10, priority: 4},
	{heading: 'ON', least: 10, priority: 7},
	{heading: 'DOING', least: 11, priority: 6},
	{heading: 'QUIET', align: 'right', priority: 9},
	{heading: 'CTX', align: 'right', priority: 2},
	{heading: 'TOKENS', align: 'right', priority: 1},
	{heading: 'ACTIVITY', priority: 3},
];

const runsShown = 4;

export function agentsPane(scene: Scene): Listing {
	const {agents} = scene.snapshot;
	// Folding keeps the live ones in view. In a post-mortem with none, it would only hide the crew.
	const isAllOver = scene.world.mode === 'replay' && agents.every(({state}) => state === 'idle');
	const unfolds = scene.unfolds('agents') || isAllOver || scene.world.mode === 'still';
	const tree = agentTree(agents, unfolds || Boolean(scene.state.filter.agents));
	const showsProject =
		scene.world.showsProjects === true || new Set(agents.map(({project}) => project)).size > 1;
	// A session's name is often its whole title, so it gets more room on a wider screen.
	const nameRoom = agents.some(({program}) => program) ? scene.world.size.width * 0.3 : 0;
	const folded = agents.length - tree.length;
	const titles = new Map(scene.snapshot.work.open.map(({work, note}) => [work, note.title]));
	const taskOf = (work: string | undefined): Text => {
		const title = titles.get(work);
		// An id that a machine made up says less than the title that it would crowd out.
		if (title && /^[\da-f]{8}/.test(work ?? '')) return title;
		return [work, title && dim(` ${title}`)];
	};
	return {
		title: 'Agents',
		count: formatCount(agents.length),
		remark: folded > 0 && `${formatCount(folded)} finished, z shows`,
		columns: columnsFor(clamp(Math.floor(nameRoom), 14, 26)),
		rows: tree.flatMap((branch) => [
			agentRow(branch, scene, showsProject, taskOf),
			...runRows(branch, scene, taskOf),
		]),
		empty:
			scene.state.window === 'all' || folded > 0 || unfolds
				? 'none at work'
				: 'none; w looks further back',
	};
}

type TaskNamer = (work: string | undefined) => Text;

function agentRow(
	{agent, indent}: Branch,
	{at, world, snapshot: {findings}}: Scene,
	showsProject: boolean,
	taskOf: TaskNamer,
): Row {
	const {id, cause, running, model, context, tokens} = agent;
	const work = cause?.work ?? running[0]?.work;
	const title = titleBeside(agent.profile);
	const task = work === undefined ? title && dim(title) : taskOf(work);
	return {
		key: id,
		target: {agent: id},
		cells: () => [
			[
				dim(indent),
				nameLabel(agent.name, agent.state === 'idle' ? 'dim' : 'plain'),
				agent.children > 0 && dim(` +${agent.children}`),
				findings?.open.some(({agent, note}) => agent === id && note.severity === 'critical') &&
					bold(' !', 'bad'),
				model && isSwapped(model) && span(' ≠', 'warn'),
			],
			dim(programWord(agent.program) ?? ''),
			showsProject && agent.project,
			stateOf(agent, at, world.size.width >= (showsProject ? 80 : 60)),
			model && modelLabel(model),
			running.length > 1 ? plural(running.length, 'run') : task,
			doingOf(agent),
			quietOf(agent, at),
			contextOf(context),
			tokens && formatCompact(sum(tokens)),
			span(sparkline(agent.activity(world.size.width < 100 ? 8 : 14) ?? []), 'accent'),
		],
	};
}

/** The reason stands in this column because it is never dropped. With little room it stands alone. */
function stateOf({state, cause}: Agent, at: number, hasRoom: boolean): Text {
	if (state !== 'waiting' || cause?.table !== 'waits') return stateLabel(state);
	const reason = shortReason(cause.note, at);
	return stateLabel(state, phrase([(hasRoom || !reason) && 'waiting', reason], ': '));
}

function doingOf({cause, doing}: Agent): string | undefined {
	return (cause?.table === 'waits' && cause.note.detail) || doing;
}

/** For a stalled agent, the stall's silence, so that the two panes give one figure. */
function quietOf({cause, lastSign, running}: Agent, at: number): string | undefined {
	if (cause?.table === 'stalls') return stallLength(cause, at);
	// It cannot have been quiet at its work for longer than it has had it.
	const since = greatest([lastSign, running[0]?.start]);
	return since === -Infinity ? undefined : formatAge(at - since);
}

function contextOf({percent, tokens}: Agent['context'] = {}): Text {
	if (percent !== undefined) return `${Math.round(percent)}%`;
	return tokens !== undefined && formatCompact(tokens);
}

/** The runs of an agent that has several going, the stalled ones first. */
function runRows({agent, indent}: Branch, scene: Scene, taskOf: TaskNamer): Row[] {
	if (agent.running.length < 2) return [];
	const stalls = scene.snapshot.stalls?.open.filter((stall) => stall.agent === agent.id);
	const stalledWork = new Set(stalls?.map(({work}) => work));
	const isStalled = (run: Fact): boolean => stalledWork.has(run.work);
	const runs = agent.running.toSorted((a, b) => Number(isStalled(b)) - Number(isStalled(a)));
	const showsAll =
		scene.unfolds('agents') || scene.world.mode === 'still' || runs.length <= runsShown + 1;
	const shown = showsAll ? runs : runs.slice(0, runsShown);
	const margin = ' '.repeat(indent.length);
	const rows = shown.map(
		(run, index): Row => ({
			key: `${run.key} ${run.origin.line}`,
			target: {agent: agent.id, work: run.work, time: run.start},
			cells: () => [
				dim(`${margin}${index === runs.length - 1 ? '└' : '├'} run`),
				undefined,
				undefined,
				stateLabel(isStalled(run) ? 'stalled' : 'working', formatAge(lengthOf(run, scene.at))),
				undefined,
				taskOf(run.work),
			],
		}),
	);
	if (showsAll) return rows;
	const rest = phrase([
		`${margin}└`,
		formatCount(runs.length - shown.length),
		'more runs, z shows',
	]);
	return [...rows, {...wideRow(`${agent.id} runs`, dim(rest)), target: {agent: agent.id}}];
}
