import type {CrewQuery} from '../../crew/query/query.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {formatNear} from '../../text/clock.ts';
import {formatCount, listSome, phrase} from '../../text/words.ts';
import {detailsOf} from '../../timeline/vocabulary.ts';
import type {Sheet} from '../sheet.ts';
import {describeCost, describeTokens} from './spending.ts';

export function describeSprint(sheet: Sheet, id: string, {crew, view}: CrewQuery): void {
	const snapshot = takeSnapshot(crew, {...view, filter: {sprints: [id]}});
	const {at, agents, work, tokens, nameOf} = snapshot;
	const [sprint] = snapshot.sprints() ?? [];
	if (!sprint) {
		sheet.text('No such sprint is recorded at this time.', 'dim');
		return;
	}
	const {open, completed: done, cancelled, lost} = work;
	const counts = Object.entries({open: open.length, done, cancelled, lost}).map(
		([word, count]) => count > 0 && `${formatCount(count)} ${word}`,
	);
	sheet.details(
		detailsOf({
			Title: sprint.title,
			Id: id,
			Began: formatNear(sprint.start, at),
			Ended: sprint.end !== undefined && formatNear(sprint.end, at),
			Agents: listSome(
				agents.map((agent) => nameOf(agent.id)),
				8,
			),
			Work: phrase(counts, ', '),
			Tokens: sprint.cost && tokens && describeTokens(tokens, crew),
			Cost: sprint.cost && describeCost(sprint.cost),
		}),
	);
	sheet.details(sprint.details);
	if (open.length > 0) sheet.heading('Open work');
	for (const {key, work: item, agent, note} of open)
		sheet.entry(item ?? '', note.title ?? '', 'plain', {key, target: {agent, work: item}});
}
