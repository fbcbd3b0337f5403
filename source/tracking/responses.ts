import {addTokens, noTokens, type Tokens} from '../crew/facts.ts';
import {TokenColumn} from '../crew/token-column.ts';
import {getOrCreate} from '../store/collections.ts';
import {type Digest, DigestMap, noDigest} from '../store/digest.ts';
import type {Agent} from './agent.ts';

/** The tokens that have not been counted yet, and who spent them. */
export type Spending = {readonly agent: Agent; readonly tokens: Tokens | undefined};

/**
 * One response is logged on several lines, and copied into other files. The greatest of each count
 * is the true one. Some relays give every response one id, so an id holds only for one turn of one
 * session, and a copy in another session is known by its line.
 */
export class Responses {
	readonly #byLine = new DigestMap();
	readonly #bySession = new Map<Agent, Map<Digest, number>>();
	readonly #counted = new TokenColumn();
	readonly #agents: Agent[] = [];
	readonly #turns: number[] = [];

	count(agent: Agent, line: Digest, response: Digest, tokens: Tokens): Spending {
		const index = this.#byLine.get(line) ?? this.#indexOf(agent, response);
		const before = this.#counted.get(index) ?? noTokens;
		const gain = (part: 0 | 1 | 2 | 3): number => Math.max(0, tokens[part] - before[part]);
		const gained: Tokens = [gain(0), gain(1), gain(2), gain(3)];
		this.#byLine.set(line, index);
		this.#counted.set(index, addTokens(before, gained));
		return {
			agent: this.#agents[index] as Agent,
			tokens: gained.some((count) => count > 0) ? gained : undefined,
		};
	}

	#indexOf(agent: Agent, response: Digest): number {
		const known = getOrCreate(this.#bySession, agent.root, () => new Map<Digest, number>());
		const index = known.get(response);
		const {serial} = agent.turn;
		if (index !== undefined && (this.#agents[index] !== agent || this.#turns[index] === serial)) {
			return index;
		}
		if (response !== noDigest) known.set(response, this.#agents.length);
		this.#turns.push(serial);
		return this.#agents.push(agent) - 1;
	}
}
