// What the demo's Claude Code and Codex sessions share: a clock, a growing context and a log.

/** The time at this hour and minute on the demo's day, in UTC. */
export const timeAt = (clock) => Date.parse(`2026-03-10T${clock}Z`);

/** The longest that a working session goes without a line. */
const stepTakes = 150_000;

export class Session {
	lines = [];
	/** The tokens that the next request reads from the cache. */
	context = 24_000;
	#time;
	#lastId = 0;

	constructor(id, project, start) {
		this.id = id;
		this.folder = `/synthetic/${project}`;
		this.#time = timeAt(start);
	}

	/** Stays silent until this time. */
	at(clock) {
		if (timeAt(clock) < this.#time) throw new Error(`${this.id} is already past ${clock}`);
		this.#time = timeAt(clock);
		return this;
	}

	/** Edits a file and runs a command, in turn, up to this time. */
	workUntil(clock, file, command) {
		const steps = Math.ceil((timeAt(clock) - this.#time) / stepTakes);
		for (let left = steps; left > 0; left--) {
			this.#time += Math.round((timeAt(clock) - this.#time) / left) - 30_000;
			if ((steps - left) % 2 === 0) this.edit(file);
			else this.run(command);
		}
		return this.at(clock);
	}

	/** Adds a line, this many seconds after the last. */
	write(seconds, line) {
		this.#time += seconds * 1000;
		this.lines.push({timestamp: new Date(this.#time).toISOString(), ...line});
		return this;
	}

	nextId() {
		return `${this.id.slice(0, 4)}-${++this.#lastId}`;
	}

	/** The tokens of one response. They vary, but are the same in every run. */
	spend() {
		const output = 900 + ((this.context * 7) % 4100);
		const tokens = {cached: this.context, fresh: output + 2300, output};
		this.context += tokens.fresh;
		return tokens;
	}
}

/** Todos, of which the first `done` are completed and the next is in progress. */
export function todoList(titles, done, titleField) {
	const statusOf = (index) =>
		index < done ? 'completed' : index === done ? 'in_progress' : 'pending';
	return titles.map((title, index) => ({[titleField]: title, status: statusOf(index)}));
}
