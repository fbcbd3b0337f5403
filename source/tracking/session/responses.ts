import {type Cost, roundDollars} from '../../pricing/cost.ts';
import type {Pricer} from '../../pricing/pricer.ts';
import {getOrCreate} from '../../store/collections.ts';
import {NumberColumn} from '../../store/column.ts';
import {type Digest, DigestMap, noDigest} from '../../store/digest.ts';
import {TokenColumn} from '../../timeline/token-column.ts';
import {addTokens, noTokens, type Tokens} from '../../timeline/vocabulary.ts';
import type {Agent} from '../agent/agent.ts';
import type {Spending} from '../agent/usage-tracker.ts';
import type {TrackingEvent, Usage} from '../events.ts';

type Counted = {readonly spender: Agent; readonly spending: Spending | undefined};

/**
 * One response is logged on several lines, and copied into other files. The greatest of each count
 * is the true one. Some relays give every response one id, so an id holds only for one turn of one
 * session, and a copy in another session is known by its line.
 */
export class Responses {
	readonly #pricer: Pricer;
	readonly #byLine = new DigestMap();
	readonly #bySession = new Map<Agent, Map<Digest, number>>();
	readonly #counted = new TokenColumn();
	readonly #charged = new NumberColumn();
	readonly #agents: Agent[] = [];
	readonly #turns: number[] = [];

	constructor(pricer: Pricer) {
		this.#pricer = pricer;
	}

	count(agent: Agent, {id: line, at}: TrackingEvent, usage: Usage): Counted {
		if (!usage.tokens && !usage.cost) return {spender: agent, spending: undefined};
		const {response, tokens = noTokens, isPartial = false} = usage;
		const index = this.#byLine.get(line) ?? this.#indexOf(agent, response);
		const before = this.#counted.get(index) ?? noTokens;
		const gain = (part: 0 | 1 | 2 | 3): number => Math.max(0, tokens[part] - before[part]);
		const gained: Tokens = [gain(0), gain(1), gain(2), gain(3)];
		this.#byLine.set(line, index);
		const total = addTokens(before, gained);
		this.#counted.set(index, total);
		// The size of the whole call decides its rate, so the gain is not priced by itself.
		const whole = this.#pricer.priceCall(at, {...usage, tokens: total});
		const added = this.#charge(index, isPartial ? {...whole, isLowerBound: true} : whole);
		const isNews = isPartial || added.usd > 0 || gained.some((count) => count > 0);
		return {
			spender: this.#agents[index] as Agent,
			spending: isNews ? {tokens: gained, cost: added} : undefined,
		};
	}

	/** Returns the part of a response's cost that has not been charged yet. */
	#charge(index: number, whole: Cost): Cost {
		const before = this.#charged.get(index);
		this.#charged.set(index, Math.max(before, whole.usd));
		return before === 0 ? whole : {...whole, usd: roundDollars(Math.max(0, whole.usd - before))};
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
