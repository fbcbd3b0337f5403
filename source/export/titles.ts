// `--no-titles`. Titles are removed from the crew itself, before any output is made, so that no
// output can leak one.
import {Crew} from '../crew/query/crew.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {type Snapshot, takeSnapshot} from '../crew/snapshot/snapshot.ts';
import {getOrCreate} from '../store/collections.ts';
import type {Timeline} from '../timeline/timeline.ts';
import {waitReasons} from '../timeline/vocabulary.ts';
import {PhraseReplacer} from './phrase-replacer.ts';
import {renameIds} from './renaming.ts';

type Fields = Record<string, unknown>;

/** The fields that count as titles. `subject` is a commit's, and `profile` a job description. */
const titleFields = ['title', 'subject', 'profile'];

/** The fields whose text may quote a title. */
const proseFields = ['evidence', 'text', 'reason', 'phase', 'label', 'base_ref', 'target_ref'];

/** Mutates the timelines, so it suits only a command that reads its logs once. */
export function withoutTitles({crew, view}: CrewQuery): Snapshot {
	const timelines = crew.projects.map((project) => project.timeline);
	const objects = new Set<Fields>();
	for (const timeline of timelines) for (const root of rootsOf(timeline)) collect(root, objects);
	const sessions = resetSessionNames(objects);
	const {titles, slugs} = removeTitles(objects);

	// Numbered, so that ids which differed only in their titles still differ.
	const rename = memoize((id) =>
		slugs.replace(id, (slug, serial) => slug.replace(/[^-].*/, `title${serial}`)),
	);
	const redact = memoize((text) => titles.replace(rename(text), () => '(title)'));
	for (const object of objects) {
		for (const field of proseFields) {
			const text = object[field];
			if (typeof text !== 'string' || (field === 'label' && sessions.has(object))) continue;
			// Keep a wait's reason, such as "plan", even if some work has that word as its title.
			if (field !== 'reason' || !waitReasons.some((reason) => reason === text))
				object[field] = redact(text);
		}
		if (Array.isArray(object.details)) {
			object.details = object.details.map(([label, value]) => [label, redact(value)]);
		}
	}
	for (const {document} of timelines) redactSource(document as Fields | undefined, redact);
	renameIds(timelines, objects, rename);

	const {agents, sprints} = view.filter;
	const filter = {agents: agents?.map(rename), sprints: sprints?.map(rename)};
	const unread = crew.unread.map(({path, cause}) => ({path: redact(path), cause}));
	return takeSnapshot(new Crew(timelines, crew.sources, unread), {...view, filter});
}

/** Keeps the first word of `source`, which may mark the record as synthetic. */
function redactSource(record: Fields | undefined, redact: (text: string) => string): void {
	if (typeof record?.source === 'string') record.source = record.source.replace(/\s.*/s, redact);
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

/**
 * Gives each session the name that it would have had with no title, and returns their profiles.
 * No reader quotes a session's name, and it is often a common word, so other text is not searched.
 */
function resetSessionNames(objects: Iterable<Fields>): Set<Fields> {
	const sessions = new Set<Fields>();
	for (const object of objects) {
		// An export that is exported again also holds its profiles with snake_case fields.
		const untitled = object.untitledLabel ?? object.untitled_label;
		if (untitled === undefined) continue;
		object.label = untitled;
		object.title = undefined;
		sessions.add(object);
	}
	return sessions;
}

/** Returns the titles, and their slugs as ids hold them: `20260309-140000-tide-tables-0a1b`. */
function removeTitles(objects: Iterable<Fields>): {titles: PhraseReplacer; slugs: PhraseReplacer} {
	const titles = new PhraseReplacer();
	const slugs = new PhraseReplacer();
	for (const object of objects) {
		for (const field of titleFields) {
			const title = object[field];
			if (typeof title !== 'string') continue;
			object[field] = undefined;
			// A sprint with no title has its id in that place.
			if (title === object.id) continue;
			const slug = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
			titles.add(title.trim());
			if (field !== 'title' || !/\p{L}{3}/u.test(slug)) continue;
			titles.add(slug);
			// A single word is too common to replace, unless it follows a hyphen in a longer id.
			slugs.add(slug.includes('-') ? slug : `-${slug}`);
		}
	}
	return {titles, slugs};
}

function memoize(convert: (text: string) => string): (text: string) => string {
	const known = new Map<string, string>();
	return (text) => getOrCreate(known, text, () => convert(text));
}
