// The near side's copy of a host's parts. Nothing that the far side sent is used until it has passed
// the schema.

import type {ValidateFunction} from 'ajv';
import jsonPatch, {type Operation} from 'fast-json-patch';
import validator from '../../schemas/stream.schema.json?validator';
import {partsFit} from '../history/packed-timeline.ts';
import {explain} from '../parsing/validation.ts';
import {sum} from '../store/numbers.ts';
import {hostLimit} from '../system/input-limits.ts';
import type {
	HarnessPart,
	MachinePart,
	Part,
	PartChange,
	PatchStep,
	SessionPart,
	UncheckedPart,
} from './messages.ts';

const validators = {
	session: validator<SessionPart>('session'),
	harness: validator<HarnessPart>('harness'),
	machine: validator<MachinePart>('machine'),
};

/** A part, or why it is of no use. `size` stands for the memory that it takes. */
export type HeldPart = {readonly size: number} & ({readonly part: Part} | {readonly fault: string});

/** A crafted episode takes four bytes to send, and many times that once it is unpacked. */
const leastBytesPerEpisode = 32;

export class Mirror {
	readonly parts = new Map<string, HeldPart>();
	/** How many changes have come. */
	changes = 0;
	#size = 0;

	/** Whether the host has sent more than is kept of one. */
	get isTooLarge(): boolean {
		return this.#size > hostLimit;
	}

	/** `bytes` is the length of its line. */
	apply(change: PartChange, bytes: number): void {
		const before = this.parts.get(change.key);
		let after: HeldPart | undefined;
		if (change.type === 'whole') after = checked(change, bytes);
		else if (change.type === 'patch')
			after =
				before && 'part' in before
					? patched(before.part, change.patch, before.size + bytes)
					: before;
		if (after) this.parts.set(change.key, after);
		else this.parts.delete(change.key);
		this.#size += (after?.size ?? 0) - (before?.size ?? 0);
		this.changes++;
	}
}

function patched({kind, value}: Part, patch: readonly PatchStep[], size: number): HeldPart {
	try {
		// It patches a copy, since the crew that is on the screen shares objects with the part.
		return checked(
			{kind, value: jsonPatch.applyPatch(value, patch as Operation[], true, false).newDocument},
			size,
		);
	} catch {
		return {fault: 'a change to it does not fit', size: faultSize};
	}
}

function checked({kind, value}: UncheckedPart, bytes: number): HeldPart {
	const validate: ValidateFunction<unknown> = validators[kind];
	if (!validate(value)) return {fault: explain(validate, value).slice(0, 200), size: faultSize};
	const part = {kind, value} as Part;
	if (part.kind === 'machine') return {part, size: bytes};
	const {timeline} = part.value;
	if (!partsFit(timeline)) return {fault: 'its lists do not fit together', size: faultSize};
	const tables = [...Object.values(timeline.episodes), timeline.edits, timeline.bills];
	return {
		part,
		size: Math.max(bytes, leastBytesPerEpisode * sum(tables.map(({start}) => start.length))),
	};
}

/** Parts that are of no use count too, or a host could send them for ever. */
const faultSize = 16 * 1024;
