import type {BusyState} from '../../crew/agent-states.ts';
import type {Capability} from '../../crew/facts.ts';
import {sum} from '../../store/collections.ts';
import {formatDuration} from '../../text/duration.ts';
import {phrase, plural} from '../../text/words.ts';
import {footnote, paragraph, type Section, section} from '../document.ts';
import {type AgentTime, blockedStates, type ReportData, timeIn} from '../report-data.ts';
import {amount, table, text} from '../table.ts';
import {countOrBlank, joinList, percent} from '../wording.ts';

const maxAgents = 10;

type Row = {readonly name: string; readonly agents: readonly AgentTime[]};

export function timeSpent(data: ReportData): Section {
	const {times, wording, snapshot} = data;
	const heading = 'Where the time went';
	if (times.length === 0)
		return section(heading, [paragraph('No time at work is recorded for any agent.')]);

	const listed = times.length > maxAgents + 1 ? times.slice(0, maxAgents) : times;
	const others = times.slice(listed.length);
	const rows: Row[] = listed.map((agent) => ({name: wording.agent(agent.id), agents: [agent]}));
	if (others.length > 0) rows.push({name: plural(others.length, 'other'), agents: others});

	const runs = new Map(snapshot.agents.map((agent) => [agent.id, agent.runs]));
	const spent = (label: string, state: BusyState, capability?: Capability) =>
		timeIn(times, [state]) > 0 &&
		amount<Row>(label, ({agents}) => {
			const time = timeIn(agents, [state]);
			if (time > 0) return formatDuration(time);
			const isKnown = !capability || agents.some(({id}) => data.recordsFor(id, capability));
			return isKnown ? '' : 'not recorded';
		});
	const hasLimit = data.incidentsOf('stalls').some(({note}) => note.quietSince !== undefined);
	return section(heading, [
		paragraph(phrase([summary(times), givenUp(data)])),
		table(rows, [
			text('Agent', ({name}) => name),
			spent('Working', 'working'),
			spent('Stalled', 'stalled', 'stalls'),
			spent('Waiting for a person', 'waiting'),
			spent('Held', 'held', 'cyber'),
			spent('Awaiting a prompt', 'your_turn'),
			amount('Runs', ({agents}) => countOrBlank(sum(agents.map(({id}) => runs.get(id) ?? 0)))),
		]),
		hasLimit &&
			footnote(
				'A silence counts as working until it reaches the stall limit, so a stall is shorter here than its whole silence.',
			),
	]);
}

/** One forgotten run stalls for a whole day, which can dwarf all the rest. */
function givenUp(data: ReportData): string | undefined {
	const lost = data.incidentsOf('stalls').filter(({outcome}) => outcome === 'lost').length;
	if (lost === 0) return undefined;
	return `That includes ${plural(lost, 'stall')} that ran on until given up, after a silent day.`;
}

function summary(times: readonly AgentTime[]): string {
	const working = timeIn(times, ['working']);
	const blocked = timeIn(times, blockedStates);
	const names = {stalled: 'stalls', waiting: 'waits', held: 'holds'};
	const causes = blockedStates
		.filter((state) => timeIn(times, [state]) > 0)
		.map((state) => names[state]);
	const share = percent(blocked, working + blocked);
	return phrase([
		`${plural(times.length, 'agent')} worked for ${formatDuration(working)}${times.length > 1 ? ' in all' : ''}.`,
		blocked > 0 &&
			`Another ${formatDuration(blocked)} went to ${joinList(causes)}: ${share} of the time with work in hand.`,
	]);
}
