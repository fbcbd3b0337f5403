// Replayed states, lanes, incidents and totals are one account of the past.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {incidentStart, listIncidents} from '../../source/crew/incidents/incidents.ts';
import {stateIntervals} from '../../source/crew/snapshot/state-intervals.ts';
import {timeSpans} from '../../source/crew/totals/time-spent.ts';
import {turningPoints} from '../export/agreement.ts';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {scratch} from '../support/scratch.ts';
import {loadStory, stories} from '../support/session-stories.ts';
import {reportedStories, track} from '../support/tracking.ts';

const fromLog = (log) => () =>
	load(
		scratch().write(
			'log.jsonl',
			log.map(([, row]) => row),
		),
	);

const crews = {
	sessions: stories.map((story) => () => loadStory(story)),
	'sessions with processes': reportedStories.map(
		({items}) =>
			() =>
				track(items).inputs,
	),
	DinoStack: dinostackLog.map(fromLog),
	'crew events': crewEventsLog.map(fromLog),
};

const day = 86_400_000;
const byUrgency = ['held', 'stalled', 'waiting', 'working'];
const stateOfIncident = {cyber: 'held', stalls: 'stalled', waits: 'waiting'};

/** What the totals may count a moment as, given the state that a replay shows. */
function allowedUses(state, {agent, at, facts}) {
	const during = (table, test, from = ({start}) => start) =>
		facts[table].some(
			(fact) =>
				fact.agent === agent && from(fact) <= at && at < (fact.end ?? Infinity) && test(fact),
		);
	const uses = byUrgency.includes(state) ? [state] : [undefined];
	// A stall shows from its limit, and counts from the last progress.
	if (during('stalls', () => true, incidentStart)) uses.push('stalled');
	// A parent that waits for its sub-agents shows as working, and adds no time.
	if (state === 'working' && during('pauses', ({kind}) => kind === 'sub-agents'))
		uses.push(undefined);
	// A sub-agent's prompt counts once, for its session.
	if (during('waits', ({note}) => note.sharedWith)) uses.push(undefined);
	return uses;
}

test.each(Object.keys(crews))('%s', (name) =>
	fc.assert(
		fc.asyncProperty(crews[name], async (open) => {
			const inputs = await open();
			const end = (inputs.crew.newestRow ?? Date.parse('2026-04-30')) + 3 * day;
			const {query, agents: last} = snapshotAt(inputs, end);
			const tables = ['runs', 'waits', 'stalls', 'cyber', 'pauses'];
			const facts = Object.fromEntries(tables.map((table) => [table, query.all(table)]));
			const [spans, lanes] = [timeSpans(query), stateIntervals(query)];
			const incidents = listIncidents(query).filter(({table}) => stateOfIncident[table]);
			// What is not heard from for a day counts only up to its last line.
			const unheard = (agent, at) =>
				at >= (last.find(({id}) => id === agent)?.lastSign ?? 0) ||
				facts.runs.some((run) => run.agent === agent && run.end <= at && at < run.knownFrom) ||
				Object.values(facts)
					.flat()
					.some(({agent: own, outcome, kind, start, end}) => {
						const from = kind === 'silence' ? start : outcome === 'lost' && end - day;
						return own === agent && from && from <= at && at < end;
					});

			for (const at of turningPoints(inputs, end - 1)) {
				const covers = ({start, end = Infinity}) => start <= at && at < end;
				for (const {id: agent, state} of snapshotAt(inputs, at).agents) {
					const where = `${agent} at ${new Date(at).toISOString()}`;
					expect(lanes.get(agent)?.find(covers)?.state ?? 'idle', where).toBe(state);
					if (unheard(agent, at)) continue;
					const counted = spans.filter((span) => span.agent === agent && covers(span));
					const use = byUrgency.find((each) => counted.some((span) => span.use === each));
					expect(allowedUses(state, {agent, at, facts}), where).toContain(use);
					for (const {table} of incidents.filter(
						(each) => each.agent === agent && covers(each) && incidentStart(each) <= at,
					))
						expect(
							byUrgency.slice(0, byUrgency.indexOf(stateOfIncident[table]) + 1),
							where,
						).toContain(state);
				}
			}
		}),
		seeded(25),
	),
);
