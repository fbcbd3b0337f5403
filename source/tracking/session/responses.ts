import {isDeepStrictEqual} from 'node:util';
import {greatestTokens, noTokens} from '../../pricing/tokens.ts';
import type {Digest} from '../../store/digest.ts';
import {DigestMap} from '../../store/digest.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {UsageNote} from '../../timeline/vocabulary.ts';
import type {Agent} from '../agent/agent.ts';
import type {TrackingEvent, Usage} from '../events.ts';

/**
 * One response is logged on several lines, and copied into other files. The greatest of each count
 * is the true one. Some relays give every response one id, so an id holds only for one turn of one
 * session, and a copy in another session is known by its line.
 */
export class Responses {
	/** Both give the response's place in the lists below. */
	private readonly byLine = new DigestMap();
	private readonly bySession = new Map<Agent, DigestMap>();
	private readonly agents: Agent[] = [];
	private readonly turns: number[] = [];
	private readonly rows: (RowId | undefined)[] = [];

	/** Writes what the reading adds. Returns the agent whose response it is. */
	count(agent: Agent, event: TrackingEvent, usage: Usage): Agent {
		if (!usage.tokens && !usage.cost) return agent;
		const index = this.byLine.get(event.id) ?? this.indexOf(agent, usage.response);
		this.byLine.set(event.id, index);
		const spender = this.agents[index] as Agent;
		const {subject, tables} = (spender.history ? spender : spender.root).recorder;
		const [at, row] = [Math.max(event.at, spender.machine.clock), this.rows[index]];
		const before = row === undefined ? undefined : tables.usage.read(row);
		const tokens = greatestTokens(before?.tokens ?? noTokens, usage.tokens ?? noTokens);
		const note = noteOf(usage, before?.note ?? {id: event.id});
		const isEmpty = !note.isPartial && !note.cost && tokens.every((count) => count === 0);
		if (isEmpty || isDeepStrictEqual([tokens, note], [before?.tokens, before?.note]))
			return spender;
		const kind = usage.model ?? before?.kind;
		this.rows[index] =
			row === undefined
				? tables.usage.addPoint(at, {subject, origin: event, kind, tokens, note})
				: tables.usage.revise(row, at, {kind, tokens, note});
		spender.writer.startRecording(['tokens'], at);
		return spender;
	}

	private indexOf(agent: Agent, response: Digest): number {
		const known = getOrCreate(this.bySession, agent.root, () => new DigestMap());
		const index = known.get(response);
		const {serial} = agent.turn;
		if (index !== undefined && (this.agents[index] !== agent || this.turns[index] === serial)) {
			return index;
		}
		known.set(response, this.agents.length);
		this.turns.push(serial);
		this.rows.push(undefined);
		return this.agents.push(agent) - 1;
	}
}

/** A later line of a response may tell more of its price. Fields that say nothing are left out. */
function noteOf(usage: Usage, before: UsageNote): UsageNote {
	const {cachedForAnHour, inputPerCall, tier, isRegional, cost = 0, isPartial, awaitsBill} = usage;
	return {
		...before,
		...(cachedForAnHour && {cachedForAnHour}),
		...(inputPerCall !== undefined && {inputPerCall}),
		...(tier && {tier}),
		...(isRegional && {isRegional}),
		...(cost > (before.cost ?? 0) && {cost}),
		...(isPartial && {isPartial}),
		...(awaitsBill && {awaitsBill}),
	};
}
