import {countOf, fieldsOf, oneLineOf} from '../parsing/fields.ts';

/** The attributes of a resource, a log record or a span. Numbers and flags often come as text. */
export class Attributes {
	readonly #values = new Map<unknown, unknown>();

	constructor(list: unknown) {
		for (const each of Array.isArray(list) ? list : []) {
			const {key, value} = fieldsOf(each);
			const {stringValue, intValue, doubleValue, boolValue} = fieldsOf(value);
			// Codex has `thread.id` twice, and the one that is a text names the session.
			if (stringValue !== undefined) this.#values.set(key, stringValue);
			else if (!this.#values.has(key))
				this.#values.set(key, numberOf(intValue ?? doubleValue) ?? boolValue);
		}
	}

	has(key: string): boolean {
		return this.#values.has(key);
	}

	/** The whole value, for a caller that takes out only a part. */
	raw(key: string): unknown {
		return this.#values.get(key);
	}

	text(key: string): string | undefined {
		return oneLineOf(this.raw(key)) || undefined;
	}

	count(key: string): number | undefined {
		return countOf(numberOf(this.raw(key)));
	}

	flag(key: string): boolean | undefined {
		return flags.get(this.raw(key));
	}
}

const flags = new Map<unknown, boolean>([
	[true, true],
	['true', true],
	[false, false],
	['false', false],
]);

export function numberOf(value: unknown): number | undefined {
	if (typeof value === 'number') return value;
	return typeof value === 'string' && value !== '' ? Number(value) : undefined;
}
