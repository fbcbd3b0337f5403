import {timeOf} from '../../text/timestamp.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import {isSynthetic, messagesOf} from './meanings.ts';
import type {CrewRecord, intervalLists} from './record.ts';

const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);

/** Records in one folder share their ids. Where two tell of the same thing, the later one wins. */
export function mergeRecords(earlier: CrewRecord, later: CrewRecord): CrewRecord {
	const synthetic = isSynthetic(earlier) && isSynthetic(later);
	const merge = <Item extends object>(
		listOf: (record: CrewRecord) => readonly Item[] | undefined,
		identify: (item: Item) => string,
		isReplaced: (item: Item) => boolean = () => false,
	): Item[] | undefined => {
		// Beside a real record, a synthetic one has to say so item by item.
		const [before, after] = [earlier, later].map((record) =>
			isSynthetic(record) && !synthetic
				? listOf(record)?.map((item) => ({...item, synthetic: true}))
				: listOf(record),
		);
		if (!before && !after) return undefined;
		const told = new Set(after?.map(identify));
		const kept = before?.filter((item) => !told.has(identify(item)) && !isReplaced(item));
		return [...(kept ?? []), ...(after ?? [])];
	};

	// What was current in an earlier export may be only an earlier version in a later one.
	const versions = new Set(
		later.episodes?.map((one) => keyOf(one.table, one.work, one.started_at)),
	);
	const isVersion = (table: TableName, work: string | undefined, start: string): boolean =>
		versions.has(keyOf(table, work, start));
	const intervals = (list: (typeof intervalLists)[number]) =>
		merge(
			(record) => record[list],
			(item) => keyOf(item.agent, item.work, item.kind, item.action, timeOf(item.started_at)),
			(item) => isVersion(list, item.work, item.started_at),
		);
	const byId = ({id}: {id: string}): string => id;
	// An agent that the later export's filter left out stays as the earlier record has it.
	const earlierAgents = new Set(earlier.agents.map(byId));
	const agentsOf = (record: CrewRecord): CrewRecord['agents'] =>
		record.agents.filter(
			({id, history}) => !(record === later && history?.filtered_out && earlierAgents.has(id)),
		);
	const operator = later.nudges?.operator ?? earlier.nudges?.operator;
	return {
		...earlier,
		...later,
		synthetic,
		tokens: later.tokens ?? earlier.tokens,
		unread: [...(earlier.unread ?? []), ...(later.unread ?? [])],
		operator_seen: merge(
			(record) => record.operator_seen,
			({at}) => at,
		),
		recorded_from: {...later.recorded_from, ...earlier.recorded_from},
		agents: merge(agentsOf, byId) ?? [],
		projects: merge((record) => record.projects, byId),
		sprints: merge((record) => record.sprints, byId),
		work:
			merge(
				(record) => record.work,
				byId,
				(item) => isVersion('work', item.id, item.created_at),
			) ?? [],
		events:
			merge(
				(record) => record.events,
				(item) => keyOf(timeOf(item.at), item.type, item.work, item.from, item.to),
			) ?? [],
		deliveries: merge(messagesOf, (item) =>
			keyOf(timeOf(item.sent_at), item.sender, item.recipient, item.kind),
		),
		stalls: intervals('stalls'),
		findings: intervals('findings'),
		cyber: intervals('cyber'),
		fanouts: intervals('fanouts'),
		models: merge(
			(record) => record.models,
			(item) => keyOf(item.agent, timeOf(item.at)),
		),
		episodes: merge(
			(record) => record.episodes,
			(item) =>
				keyOf(item.table, item.agent, item.work, item.kind, item.started_at, item.known_from),
		),
		// Each summary speaks of its own record only, so the messages are counted instead.
		nudges: operator ? {operator} : undefined,
	};
}
