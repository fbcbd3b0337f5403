import {describeOrigin, describeReason} from '../../crew/incidents/describe.ts';
import {incidentEvidence} from '../../crew/incidents/incidents.ts';
import {countedFrom, type Fact} from '../../crew/query/fact.ts';
import {feed, storyOf} from '../../crew/query/feed.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import {titleBeside} from '../../crew/snapshot/agent-names.ts';
import {type Agent, descendantsOf, listAgents} from '../../crew/snapshot/agent-states.ts';
import {costOf, formatCost} from '../../pricing/cost.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import {formatCount, phrase} from '../../text/words.ts';
import {describeModel} from '../../timeline/describe-model.ts';
import {detailsOf} from '../../timeline/vocabulary.ts';
import {describeLimit, limitTone} from '../bars/usage-limits.ts';
import {stateLabel, stateStyles} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Sheet} from '../sheet.ts';
import {notRecorded} from '../table.ts';
import {pendingCalls, tellEndedCalls, tellPendingCalls} from './calls.ts';
import {describeCost, describeTokens} from './spending.ts';
import {tellStory} from './story.ts';

const recentEvents = 30;

export function describeAgent(
	sheet: Sheet,
	id: string,
	whole: CrewQuery,
	{snapshot}: ScreenModel,
): void {
	const {at, nameOf} = snapshot;
	const agents = listAgents(whole.with({since: snapshot.query.view.since}));
	const agent = agents.find((each) => each.id === id);
	if (!agent) {
		sheet.text('This agent has done nothing in the window by this time.', 'dim');
		return;
	}
	const {state, cause, profile, tokens, cost, lastSign, running} = agent;
	const since = cause && `since ${formatNear(countedFrom(cause), at)}`;
	const on = cause?.work && `on ${cause.work}`;
	sheet.entry('State', phrase([stateLabel(state).text, since, on]), stateStyles[state].tone);
	sheet.details(
		detailsOf({
			'As of':
				agent.lostAt !== undefined &&
				`${formatNear(agent.lostAt, at)}, when ${agent.host} was last heard from`,
			Why: agent.stateWithoutLog
				? 'it has no log in this window, so crew-top sees only that it runs; p shows its pane'
				: cause && reasonOf(cause, at),
			'Same prompt':
				cause?.table === 'waits' && cause.note.sharedWith && `as ${nameOf(cause.note.sharedWith)}`,
		}),
	);
	const pending = pendingCalls(agent, agents, whole);
	tellPendingCalls(sheet, pending, agent, snapshot);
	if (tellEndedCalls(sheet, agent, whole)) sheet.heading('About');
	const children = agents.filter(({parent}) => parent === id);
	const offspring = descendantsOf(agent, agents);
	sheet.details(
		detailsOf({
			// The heading may have had to cut it.
			Name: agent.name !== id && agent.name,
			Title: titleBeside(profile),
			Program: agent.program,
			Host: !profile.details?.some(([label]) => label === 'Host') && agent.host,
			'Pull request': profile.pullRequest && `#${profile.pullRequest}`,
			Pane: agent.panes.join(' or '),
			Doing: !pending.some(({kind}) => kind === agent.doing) && agent.doing,
			// A session's own details, added below, already give its id.
			Id: agent.name !== id && !profile.details?.some(([, value]) => value === id) && id,
			Project: agents.some(({project}) => project !== agent.project) && agent.project,
			Family: !agent.program && profile.family,
			'Started by': nameOf(agent.parent),
			Model: agent.model ? describeModel(agent.model) : notRecorded,
			Context: describeContext(agent),
			Runs:
				!agent.stateWithoutLog &&
				`${formatCount(running.length)} going, ${formatCount(agent.runs)} in all`,
			'Sub-agents': agent.children > 0 && `${agent.children} at work`,
			Tokens: tokens ? describeTokens(tokens, whole.crew) : notRecorded,
			Cost: cost && describeCost(cost),
			'Total cost':
				offspring.some((each) => each.cost) &&
				`${formatCost(costOf([agent, ...offspring]))} with its sub-agents`,
			'Last sign':
				lastSign !== undefined && `${formatNear(lastSign, at)}, ${formatAge(at - lastSign)} ago`,
		}),
	);
	for (const limit of snapshot.usageLimits.filter(({program}) => program === agent.program))
		sheet.entry('Usage', describeLimit(limit, at), limitTone(limit, 'plain'), {key: limit.window});
	sheet.details(profile.details);
	if (cause) sheet.entry('From', `${describeOrigin(cause)} (${cause.provenance})`);

	if (running.length > 1) sheet.heading('Runs going');
	for (const {key, work, start} of running.length > 1 ? running : []) {
		const target = {agent: id, work, time: start};
		sheet.entry(formatAge(at - start), work ?? 'no task named', 'plain', {key, target});
	}
	if (children.length > 0) sheet.heading('Sub-agents');
	for (const child of children) {
		const row = {key: child.id, target: {agent: child.id}};
		sheet.entry(
			stateLabel(child.state).text,
			phrase([child.name, titleBeside(child.profile)], ': '),
			'plain',
			row,
		);
	}

	const own = snapshot.query.with({filter: {agents: [id]}});
	const incidents = [
		...(['stalls', 'findings', 'cyber'] as const).flatMap((table) => own.all(table)),
		...own.all('marks').filter(({kind}) => kind === 'model'),
	];
	tellStory(sheet, 'Incidents', storyOf(incidents), snapshot);
	tellStory(sheet, 'Lately', feed(own, at, -1, recentEvents).reverse(), snapshot);
}

function reasonOf(cause: Fact, at: number): string | undefined {
	if (cause.table === 'stalls' || cause.table === 'cyber') return incidentEvidence(cause, at);
	if (cause.table !== 'waits') return undefined;
	const {evidence, turnLength} = cause.note;
	return phrase(
		[
			describeReason(cause.note, at),
			evidence,
			turnLength !== undefined && `the turn took ${formatAge(turnLength)}`,
		],
		'; ',
	);
}

function describeContext({context: {percent, tokens} = {}}: Agent): string {
	const share = percent !== undefined && `${Math.round(percent)}% of the window`;
	return phrase([share, tokens !== undefined && `${formatCount(tokens)} tokens`], ', ');
}
