// An agent's tool calls. Their descriptions and paths show here and nowhere else.
import path from 'node:path';
import {type Fact, lengthOf} from '../../crew/query/fact.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import type {Agent} from '../../crew/snapshot/agent-states.ts';
import {dim, fit, joined, line, span, widthOf} from '../../terminal/styled-text.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge, formatDuration, second} from '../../text/duration.ts';
import {formatCount, phrase} from '../../text/words.ts';
import type {Sheet} from '../sheet.ts';

type Call = Fact<'calls'>;

const mostPending = 6;
const mostEnded = 8;
const longestTool = 16;

/** Its own, after those of any sub-agent that waits: the prompt on its screen may be theirs. */
export function pendingCalls(agent: Agent, crew: readonly Agent[], query: CrewQuery): Call[] {
	const shared = agent.cause?.table === 'waits' ? agent.cause.note.sharedWith : undefined;
	const isWaitingChild = ({parent, state}: Agent): boolean =>
		parent === agent.id && state === 'waiting';
	const children = crew.filter(isWaitingChild).map(({id}) => id);
	const others = query.with({filter: {agents: children}}).open('calls');
	const own = query.with({filter: {agents: [agent.id]}}).open('calls');
	return shared ? [...others, ...own] : [...own, ...others];
}

/** These are wrapped and not cut, because they say what the agent is asking for. */
export function tellPendingCalls(
	sheet: Sheet,
	calls: readonly Call[],
	agent: Agent,
	{at, nameOf}: {at: number; nameOf: (id: string | undefined) => string},
): void {
	for (const [index, call] of calls.slice(0, mostPending).entries()) {
		const caller = call.agent !== agent.id && `by ${nameOf(call.agent)}`;
		const what = phrase([call.kind, caller, `for ${formatAge(lengthOf(call, at))}`]);
		const about = phrase([call.note.description, pathOf(call, agent)], ', ');
		const row = {key: `pending ${index}`, target: {agent: call.agent, time: call.start}};
		sheet.entry(index === 0 ? 'Calling' : '', phrase([what, about], ': '), 'accent', row);
	}
	if (calls.length > mostPending)
		sheet.entry('', `and ${formatCount(calls.length - mostPending)} more`, 'dim');
}

/** Newest first, one line each. Returns whether there are any. */
export function tellEndedCalls(sheet: Sheet, agent: Agent, query: CrewQuery): boolean {
	const {at} = query.view;
	const calls = query.with({filter: {agents: [agent.id]}}).lastEnded('calls', mostEnded);
	if (calls.length === 0) return false;
	const widest = (of: (call: Call) => string): number =>
		Math.max(...calls.map((call) => span(of(call)).width));
	const timeOf = ({start}: Call): string => formatNear(start, at);
	const toolOf = ({kind}: Call): string => toolName(kind);
	const tookOf = (call: Call): string =>
		lengthOf(call, at) < second ? '<1s' : formatDuration(lengthOf(call, at));
	const toolWidth = Math.min(widest(toolOf), longestTool, Math.floor(sheet.width / 4));
	const gap = sheet.width < 50 ? ' ' : '  ';
	sheet.heading('Latest calls');
	for (const [index, call] of calls.entries()) {
		const {outcome, note} = call;
		const head = joined(
			[
				sheet.width >= 50 && fit(line(dim(timeOf(call))), widest(timeOf)),
				fit(line(toolOf(call)), toolWidth),
				fit(line(tookOf(call)), widest(tookOf), 'right'),
				outcome && outcome !== 'returned' && span(outcome, outcome === 'failed' ? 'bad' : 'warn'),
			],
			gap,
		);
		const room = sheet.width - widthOf(head) - gap.length;
		const about = note.description ?? endOfPath(pathOf(call, agent) ?? '', room);
		sheet.line(joined([head, about], gap), {
			key: `call ${index}`,
			target: {agent: agent.id, time: call.start},
		});
	}
	return true;
}

/** An MCP tool is named `mcp__server__tool`, and the last part says the most. */
const toolName = (tool = 'tool'): string => tool.replace(/^mcp__.+__(?=.)/, '');

/** A file inside the session's folder is named from there. */
function pathOf({note}: Call, {profile: {session}}: Agent): string | undefined {
	const folder = session?.folder && session.folder + path.sep;
	return folder && note.path?.startsWith(folder) ? note.path.slice(folder.length) : note.path;
}

/** Leading folders give way to the file's name. */
function endOfPath(file: string, room: number): string {
	const parts = file.split(path.sep);
	const endings = parts.map((_, index) =>
		[...(index > 0 ? ['…'] : []), ...parts.slice(index)].join(path.sep),
	);
	return endings.find((ending) => span(ending).width <= room) ?? path.basename(file);
}
