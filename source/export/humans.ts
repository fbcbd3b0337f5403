// The humans of an export. Every nudge is sent by one operator, whichever source it came from.
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {operatorsOf} from '../harnesses/crew-record/meanings.ts';
import type {RecordAgent} from '../harnesses/crew-record/record.ts';
import {uniqueBy} from '../store/maps.ts';
import {recordOf} from './versions.ts';

export type Humans = {
	/** Missing where nudges are not recorded. */
	readonly operator: string | undefined;
	readonly agents: readonly RecordAgent[];
};

export function findHumans({query, nudges}: Snapshot, hasMessages: boolean): Humans {
	const {timelines} = query.crew;
	const records = query.crew.projects.flatMap((project) => recordOf(project) ?? []);
	const isFree = (id: string): boolean => timelines.every(({agents}) => !agents.has(id));
	const humans = records
		.flatMap((record) => record.agents)
		.filter(({id, family}) => family === 'human' && isFree(id));
	// A record with both messages and a human would read back as zero nudges, not "not recorded".
	if (!nudges) return {operator: undefined, agents: hasMessages ? [] : uniqueBy(humans, idOf)};

	let operator = records.flatMap((record) => [...operatorsOf(record)]).find(isFree) ?? 'operator';
	while (!isFree(operator)) operator = `human-${operator}`;
	return {operator, agents: uniqueBy([{id: operator, family: 'human'}, ...humans], idOf)};
}

const idOf = ({id}: RecordAgent): string => id;
