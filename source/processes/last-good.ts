import {second} from '../text/duration.ts';

const gracePeriod = 3 * second;

/**
 * A source's last good answer, which stands for a moment after the source fails. Otherwise one
 * slow reply or half-written file would close a wait, open it again and ring a second time.
 */
export class LastGood<Value> {
	#value: Value | undefined;
	#failingSince: number | undefined;

	get value(): Value | undefined {
		const failingFor = performance.now() - (this.#failingSince ?? Infinity);
		return failingFor > gracePeriod ? undefined : this.#value;
	}

	get isFailing(): boolean {
		return this.#failingSince !== undefined;
	}

	succeed(value: Value): void {
		this.#value = value;
		this.#failingSince = undefined;
	}

	fail(): void {
		this.#failingSince ??= performance.now();
	}
}
