// Who an agent is, which its records tell a piece at a time. Codex's spans name no host, and only
// some of a sub-agent's records name its role.
import type {Thread} from '../tracking/events.ts';
import type {Sender, Traits} from './records.ts';

type Facts = Pick<Sender, 'host' | 'project' | 'role' | 'isHeadless'>;

export class Identity {
	/** Its own id, then its parent's, and so on. */
	lineage: readonly string[];
	readonly #id: string;
	readonly #traits: Traits;
	readonly #programsWithSpans: ReadonlySet<string>;
	#parent: Identity | undefined;
	#facts: Facts = {};
	#name: string | undefined;
	#hasOwnSpans = false;
	#hasTraceId = false;
	#thread: Thread | undefined;

	constructor(id: string, traits: Traits, programsWithSpans: ReadonlySet<string>) {
		this.#id = id;
		this.#traits = traits;
		this.#programsWithSpans = programsWithSpans;
		this.lineage = [id];
	}

	/** A trace id in its logs counts only once some span has come: the Collector may drop them all. */
	get hasSpans(): boolean {
		const willHaveSpans = this.#hasTraceId && this.#programsWithSpans.has(this.#traits.program);
		return this.#hasOwnSpans || willHaveSpans || (this.#parent?.hasSpans ?? false);
	}

	/** Whether the end of each turn will be sent. */
	get sendsTurnEnds(): boolean {
		return this.hasSpans && !(this.#parent && this.#traits.omitsSubagentEnds);
	}

	/** The same object for as long as nothing in it changes. */
	get thread(): Thread {
		if (this.#thread?.hidesTurnEnds !== !this.sendsTurnEnds) this.#thread = this.#makeThread();
		return this.#thread;
	}

	/** For the calls that the program makes for itself on this agent's account. */
	get asideThread(): Thread {
		const {thread} = this;
		return {...thread, subagent: {id: `${thread.session} asides`, kind: 'internal'}};
	}

	/** Fills in the facts that are still unknown. */
	describe(news: Facts): void {
		for (const field of ['host', 'project', 'role', 'isHeadless'] as const) {
			if (!news[field] || this.#facts[field]) continue;
			this.#facts = {...this.#facts, [field]: news[field]};
			this.#thread = undefined;
		}
	}

	setName(name: string | undefined): void {
		this.#name = name;
		this.#thread = undefined;
	}

	joinTo(parent: Identity): void {
		this.#parent = parent;
		this.lineage = [this.#id, ...parent.lineage];
		this.#thread = undefined;
	}

	noteSpan(): void {
		this.#hasOwnSpans = true;
	}

	noteTraceId(): void {
		this.#hasTraceId = true;
	}

	#makeThread(): Thread {
		const {host, project, role, isHeadless} = this.#facts;
		const [id, parent] = [this.#id, this.lineage[1]];
		return {
			program: this.#traits.program,
			session: parent ?? id,
			subagent: parent === undefined ? undefined : {id, kind: 'agent', name: this.#name, role},
			isHeadless,
			telemetry: {host, project},
			hidesTurnEnds: !this.sendsTurnEnds,
		};
	}
}
