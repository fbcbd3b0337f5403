// Builds synthetic Brainfile projects, all on one day.
import {dump} from 'js-yaml';

export const at = (clock) => `2026-03-09T${clock}:00.000Z`;

export const ledgerPath = '.brainfile/logs/ledger.jsonl';

export const completion = (id, fields) => ({
	id,
	type: 'task',
	title: `Title of ${id}`,
	filesChanged: [`${id}.md`],
	createdAt: at('09:00'),
	completedAt: at('10:00'),
	cycleTimeHours: 1,
	...fields,
});

function itemText(id, fields, body = '') {
	const frontMatter = {id, title: `Title of ${id}`, createdAt: at('09:00'), ...fields};
	return `---\n${dump(frontMatter, {skipInvalid: true})}---\n${body}`;
}

export const boardItem = (id, fields, body) => ({
	[`.brainfile/board/${id}.md`]: itemText(id, {column: 'todo', ...fields}, body),
});

export const archived = (id, fields) => ({[`.brainfile/logs/${id}.md`]: itemText(id, fields)});

export const ledger = (...lines) => ({[ledgerPath]: lines});

/** An item that `wren` picked up at 09:10 and last changed then. */
export const contracted = (status, metrics) => ({
	assignee: 'wren',
	updatedAt: at('09:10'),
	contract: {status, metrics: {pickedUpAt: at('09:10'), ...metrics}},
});

export function writeAll(place, ...groups) {
	for (const [name, content] of groups.flatMap(Object.entries)) place.write(name, content);
	return place.folder;
}
