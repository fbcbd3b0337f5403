// Renames the ids of agents, work and sprints everywhere in a timeline.

import {blockBits} from '../store/column.ts';
import type {Episodes} from '../timeline/episodes.ts';
import type {Timeline} from '../timeline/timeline.ts';

type Fields = Record<string, unknown>;
type Rename = (id: string) => string;

/** The fields of record items and agent profiles that hold an id or a list of ids. */
const idFields = [
	'id',
	'agent',
	'peer',
	'work',
	'sprint',
	'parent',
	'sharedWith',
	'shared_with',
	'members',
	'aliases',
	'pm',
	'operator',
	'producer',
	'reviewer',
	'commissioned_by',
	'sprint_master',
	'product_owner',
	'sender',
	'recipient',
	'from',
	'to',
	'project',
	'projects',
];

/** `objects` must be every object in the timelines' notes, profiles and documents. */
export function renameIds(
	timelines: readonly Timeline[],
	objects: Iterable<Fields>,
	rename: Rename,
): void {
	const renamed = <Value>(value: Value): Value => {
		if (Array.isArray(value)) return value.map(renamed) as Value;
		return typeof value === 'string' ? (rename(value) as Value) : value;
	};
	for (const object of objects) {
		for (const field of idFields) if (object[field]) object[field] = renamed(object[field]);
		for (const field of ['by_recipient', 'glow']) {
			if (!object[field]) continue;
			const entries = Object.entries(object[field] as Fields);
			object[field] = Object.fromEntries(entries.map(([id, value]) => [rename(id), value]));
		}
	}
	for (const timeline of timelines) {
		const {agents, aliases, sprints, workIds, nudgeSummary} = timeline;
		for (const [alias, id] of aliases) aliases.set(alias, rename(id));
		for (const map of [agents, aliases, sprints, workIds, nudgeSummary?.byRecipient]) {
			if (map) rekey(map as Map<string, unknown>, rename);
		}
		for (const table of Object.values(timeline.tables) as Episodes[]) {
			for (let row = 0; row < table.length; row++) {
				const label = table.labelOf(row);
				const parties = {agent: renamed(label.agent), peer: renamed(label.peer)};
				table.label.set(row, table.labels.idOf({...label, ...parties}));
				table.work.set(row, renamed(table.work.get(row)));
				table.sprint.set(row, renamed(table.sprint.get(row)));
				table.changedBlocks.add(row >>> blockBits);
			}
		}
	}
}

function rekey(map: Map<string, unknown>, rename: Rename): void {
	const entries = [...map];
	map.clear();
	for (const [id, value] of entries) map.set(rename(id), value);
}
