import type {DatabaseKind} from '../../parsing/format.ts';
import {sum} from '../../store/numbers.ts';
import type {TrackingEvent} from '../../tracking/events.ts';
import type {Layout} from './layout.ts';
import {Sessions} from './sessions.ts';
import type {Variant} from './variant.ts';
import {version1} from './version-1.ts';
import {version2} from './version-2.ts';

/** The newer first. After an upgrade, one file has the tables of both. */
const layoutsOf = (tables: ReadonlySet<string>): Layout[] =>
	[version2, version1].filter((layout) =>
		Object.values(layout.tables).every((name) => tables.has(name)),
	);

export const databaseOf = (variant: Variant): DatabaseKind<TrackingEvent> => ({
	shape: 'database',
	fileName: variant.databaseName,
	ownTable: variant.ownTable,
	recognises: (tables) => layoutsOf(tables).length > 0,
	open(sink, tables) {
		const all: Sessions[] = [];
		for (const layout of layoutsOf(tables)) {
			// 2.x imports the sessions of 1.x, and its copy is the one that goes on.
			const [newer] = all;
			all.push(new Sessions(sink, variant, layout, (id) => newer?.has(id) ?? false));
		}
		return async (database, scope) => {
			try {
				for (const sessions of all) await sessions.catchUp(database, scope);
			} finally {
				sink.countItems(sum(all.map(({messageCount}) => messageCount)));
			}
		};
	},
});
