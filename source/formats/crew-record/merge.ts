import {timeOf} from '../../text/timestamp.ts';
import {type CrewRecord, messagesOf, type RecordInterval} from './record.ts';

/** Records in one folder share their ids. Where two tell of the same thing, the later one wins. */
export function mergeRecords(earlier: CrewRecord, later: CrewRecord): CrewRecord {
	const merge = <Item>(
		listOf: (record: CrewRecord) => readonly Item[] | undefined,
		keyOf: (item: Item) => unknown[],
	): Item[] | undefined => {
		const [before, after] = [listOf(earlier), listOf(later)];
		if (!before && !after) return undefined;
		const textOf = (item: Item): string => JSON.stringify(keyOf(item));
		const told = new Set(after?.map(textOf));
		return [...(before ?? []).filter((item) => !told.has(textOf(item))), ...(after ?? [])];
	};
	const byId = ({id}: {id: string}): unknown[] => [id];
	const byInterval = (item: RecordInterval): unknown[] => [
		item.agent,
		item.work,
		item.kind,
		item.action,
		timeOf(item.started_at),
	];
	const operator = later.nudges?.operator ?? earlier.nudges?.operator;
	return {
		...earlier,
		...later,
		agents: merge((record) => record.agents, byId) ?? [],
		work: merge((record) => record.work, byId) ?? [],
		projects: merge((record) => record.projects, byId),
		sprints: merge((record) => record.sprints, byId),
		events:
			merge(
				(record) => record.events,
				(item) => [timeOf(item.at), item.type, item.work, item.from, item.to],
			) ?? [],
		deliveries: merge(messagesOf, (item) => [
			timeOf(item.sent_at),
			item.sender,
			item.recipient,
			item.kind,
		]),
		stalls: merge((record) => record.stalls, byInterval),
		findings: merge((record) => record.findings, byInterval),
		cyber: merge((record) => record.cyber, byInterval),
		fanouts: merge((record) => record.fanouts, byInterval),
		models: merge(
			(record) => record.models,
			(item) => [item.agent, timeOf(item.at)],
		),
		episodes: merge(
			(record) => record.episodes,
			(item) => [item.table, item.agent, item.work, item.kind, item.started_at, item.known_from],
		),
		// Each summary speaks of its own record only, so the messages are counted instead.
		nudges: operator ? {operator} : undefined,
	};
}
