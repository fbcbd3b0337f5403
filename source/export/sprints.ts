import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {RecordSprint} from '../harnesses/crew-record/record.ts';
import {groupBy} from '../store/maps.ts';
import {timeOf} from '../text/timestamp.ts';
import {valueAt} from '../timeline/series.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import {optionalTimestamp} from './items.ts';
import type {Versions} from './versions.ts';

export function listSprintItems(
	snapshot: Snapshot,
	versions: Versions,
): RecordSprint[] | undefined {
	const sprints = snapshot.sprints();
	if (!sprints) return undefined;
	const members = groupBy(versions.current('work'), ({fact}) => fact.sprint);
	const entries = new Map(snapshot.query.crew.sprints().map((sprint) => [sprint.id, sprint]));
	return sprints.map(({id, title, start, end, details}) => {
		const {project, history} = entries.get(id) ?? {};
		const original = valueAt(history?.profile, snapshot.at)?.original as RecordSprint | undefined;
		const isFinal = [original?.updated_at, original?.closed_at].every(
			(time) => (timeOf(time) ?? startOfTime) <= snapshot.at,
		);
		const crewId = (agent: string | undefined) => agent && project?.agentId(agent);
		return {
			...original,
			id,
			title: title ?? id,
			state: (isFinal ? original?.state : undefined) ?? (end === undefined ? 'active' : 'done'),
			sprint_master: crewId(original?.sprint_master),
			product_owner: crewId(original?.product_owner),
			members: members.get(id)?.map(({fact}) => fact.work as string) ?? [],
			opened_at: optionalTimestamp(start),
			updated_at: isFinal ? original?.updated_at : undefined,
			closed_at: optionalTimestamp(end),
			standing: history?.isDeclared === false ? false : undefined,
			details,
		};
	});
}
