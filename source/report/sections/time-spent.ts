import type {BusyState} from '../../crew/agent-states.ts';
import type {Capability} from '../../crew/facts.ts';
import {sum} from '../../store/collections.ts';
import {formatDuration} from '../../text/duration.ts';
import {phrase, plural} from '../../text/words.ts';
import {amount, paragraph, remark, type Section, section, table, text} from '../document.ts';
import {type AgentTime, blockedStates, type Study, timeIn} from '../study.ts';
import {countOrBlank, inWords, percent} from '../wording.ts';

const mostAgents = 10;

type Row = {readonly name: string; readonly agents: readonly AgentTime[]};

export function timeSpent(study: Study): Section {
	const {times, say, snapshot} = study;
	const heading = 'Where the time went';
	if (times.length === 0)
		return section(heading, [paragraph('No time at work is recorded for any agent.')]);

	const listed = times.length > mostAgents + 1 ? times.slice(0, mostAgents) : times;
	const others = times.slice(listed.length);
	const rows: Row[] = listed.map((agent) => ({name: say.agent(agent.id), agents: [agent]}));
	if (others.length > 0) rows.push({name: plural(others.length, 'other'), agents: others});

	const runs = new Map(snapshot.agents.map((agent) => [agent.id, agent.runs]));
	const spent = (label: string, state: BusyState, capability?: Capability) =>
		timeIn(times, [state]) > 0 &&
		amount<Row>(label, ({agents}) => {
			const time = timeIn(agents, [state]);
			if (time > 0) return formatDuration(time);
			const isKnown = !capability || agents.some(({id}) => study.recordsFor(id, capability));
			return isKnown ? '' : 'not recorded';
		});
	const hasLimit = study.incidentsOf('stalls').some(({note}) => note.quietSince !== undefined);
	return section(heading, [
		paragraph(phrase([summary(times), givenUp(study)])),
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
			remark(
				'A silence counts as working until it reaches the stall limit, so a stall is shorter here than its whole silence.',
			),
	]);
}

/** One forgotten run stalls for a whole day, which can dwarf all the rest. */
function givenUp(study: Study): string | undefined {
	const lost = study.incidentsOf('stalls').filter(({outcome}) => outcome === 'lost').length;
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
			`Another ${formatDuration(blocked)} went to ${inWords(causes)}: ${share} of the time with work in hand.`,
	]);
}
