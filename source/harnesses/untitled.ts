// Under `withoutTitles`, a harness's reader is given copies of its rows that hold no title.
import type {CreateReader, LogRow} from '../parsing/format.ts';
import {isObject} from '../parsing/validation.ts';
import {waitReasons} from '../timeline/vocabulary.ts';
import {KnownTitles} from './known-titles.ts';

/** `subject` is a commit's, and `profile` a job description. */
const titleField = /^(title|subject|profile)$/;
const proseField = /^(evidence|text|reason|phase|label|details?|definition|source|\w+_ref)$/;
/** These hold times and keywords, which figures depend on and a title matches only by chance. */
const keptField =
	/(^|_)(at|version|type|kind|state|status|role|stage|program|model|requested|served)$/;
const keyedById = /^(glow|by_recipient)$/;

const isWaitReason = (text: string): boolean => waitReasons.some((reason) => reason === text);

/** `titleOf` is for a format whose rows hold a title in no field of its own. */
export function untitledIfAsked<R extends LogRow>(
	create: CreateReader<R>,
	titleOf?: (row: R) => string | undefined,
): CreateReader<R> {
	return (harness, context) => {
		const reader = create(harness, context);
		if (!context.rules.withoutTitles) return reader;
		const titles = KnownTitles.under(context.rules);
		return {
			lookAhead: (row) => (titleOf ? titles.add(titleOf(row)) : collect(row, titles)),
			read: (row) => reader.read(untitled(row, '', titles) as R),
			finish: () => reader.finish?.(),
		};
	};
}

/** A session's name is left out of the search: it is often a common word, and no text quotes it. */
function collect(value: unknown, titles: KnownTitles): void {
	if (Array.isArray(value)) for (const item of value) collect(item, titles);
	if (!isObject(value) || value.untitled_label) return;
	for (const [field, child] of Object.entries(value)) {
		if (typeof child !== 'string') collect(child, titles);
		// A sprint with no title has its id in that place.
		else if (titleField.test(field) && child !== value.id) titles.add(child);
	}
}

function untitled(value: unknown, field: string, titles: KnownTitles): unknown {
	if (typeof value === 'string') return untitledText(value, field, titles);
	if (Array.isArray(value)) return value.map((item) => untitled(item, field, titles));
	if (!isObject(value) || field === 'file') return value;
	const entries = Object.entries(value).map(([key, child]) =>
		keyedById.test(field)
			? [titles.hide(key, 'id'), untitled(child, '', titles)]
			: [key, untitled(child, key, titles)],
	);
	// Spreading keeps an item's place in its document.
	const copy = {...(keyedById.test(field) ? {} : value), ...Object.fromEntries(entries)};
	if (copy.untitled_label) copy.label = copy.untitled_label;
	return copy;
}

function untitledText(text: string, field: string, titles: KnownTitles): string | undefined {
	if (titleField.test(field)) return undefined;
	if (keptField.test(field) || (field === 'reason' && isWaitReason(text))) return text;
	// The first word of a source may mark it as synthetic.
	const mark = field === 'source' ? (/^(synthetic|derived)/i.exec(text)?.[0] ?? '') : '';
	return mark + titles.hide(text.slice(mark.length), proseField.test(field) ? 'prose' : 'id');
}
