// `--no-titles`. Titles are taken out of the crew itself, before any output is made from it, so
// that no output can forget to.
import type {Crew} from '../crew/crew.ts';
import type {Timeline} from '../crew/timeline.ts';
import {obtain} from '../store/collections.ts';

type Fields = Record<string, unknown>;

/** Of work, sprints, agents and projects; a commit's subject; an agent's job description. */
const titleFields = ['title', 'subject', 'profile'];

/** Sentences that a reader may have built around a title. */
const proseFields = ['evidence', 'text', 'reason', 'phase', 'label', 'awaited', 'source'];

const leftOut = '(title)';

/** Changes the crew for good: only for a command that reads once. */
export function removeTitles(crew: Crew): void {
	const holders = new Set<Fields>();
	for (const {timeline} of crew.parts) for (const root of rootsOf(timeline)) collect(root, holders);

	const titles = new Titles();
	for (const holder of holders) {
		for (const field of titleFields) {
			const title = holder[field];
			if (typeof title !== 'string') continue;
			// A sprint with no title has its id in that place.
			if (title !== holder.id) titles.add(title);
			holder[field] = undefined;
		}
	}
	for (const holder of holders) {
		for (const field of proseFields) {
			if (typeof holder[field] === 'string') holder[field] = titles.redact(holder[field]);
		}
		if (Array.isArray(holder.details)) {
			holder.details = holder.details.map(([label, value]) => [label, titles.redact(value)]);
		}
	}
}

function* rootsOf({document, tables, agents, sprints}: Timeline): Generator<unknown> {
	yield document;
	for (const table of Object.values(tables)) {
		for (let row = 0; row < table.length; row++) yield table.note.get(row);
	}
	for (const {profile} of [...agents.values(), ...sprints.values()]) yield profile.changes();
}

/** Every object under `value`, once. */
function collect(value: unknown, found: Set<Fields>): void {
	if (typeof value !== 'object' || value === null || found.has(value as Fields)) return;
	if (!Array.isArray(value)) found.add(value as Fields);
	for (const child of Object.values(value)) collect(child, found);
}

const word = /[\p{L}\p{N}_]+|\S/gu;

/** Finds any of many titles in a text, in time that does not grow with their number. */
class Titles {
	readonly #all = new Set<string>();
	readonly #lengthsByFirstWord = new Map<string, Set<number>>();

	add(text: string): void {
		const title = text.trim();
		const first = title.match(word)?.[0];
		if (!first) return;
		this.#all.add(title);
		obtain(this.#lengthsByFirstWord, first, () => new Set()).add(title.length);
	}

	redact(text: string): string {
		let result = '';
		let taken = 0;
		for (const {0: first, index} of text.matchAll(word)) {
			if (index < taken) continue;
			const lengths = [...(this.#lengthsByFirstWord.get(first) ?? [])].filter(
				(length) =>
					index + length <= text.length && this.#all.has(text.slice(index, index + length)),
			);
			if (lengths.length === 0) continue;
			result += text.slice(taken, index) + leftOut;
			taken = index + Math.max(...lengths);
		}
		return result + text.slice(taken);
	}
}
