import type {ReactElement} from 'react';
import {type Incident, incidentName} from '../../crew/incidents/incidents.ts';
import type {Fact} from '../../crew/query/fact.ts';
import {sprintName} from '../../crew/snapshot/sprints.ts';
import {phrase} from '../../text/words.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {describeAgent} from '../details/agent.ts';
import {describeIncident} from '../details/incident.ts';
import {describeSprint} from '../details/sprint.ts';
import {describeWork} from '../details/work.ts';
import {shortName} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {Sheet} from '../sheet.ts';
import type {TableData} from '../table.ts';

// Details are of the most particular thing that a row names: an incident, else work, else an agent.
export function Details(props: PaneProps): ReactElement {
	const {detailed: {agent, work, sprint, fact} = {}, snapshot, size} = props.model;
	const name = snapshot.nameOf(agent);
	const title =
		fact && isIncident(fact)
			? phrase([shortName(name, size.width), incidentName(fact), work && `on ${work}`])
			: work !== undefined
				? `Work ${work}`
				: sprint === undefined
					? `Agent ${name}`
					: `Sprint ${sprintName(snapshot.query, sprint)}`;
	return <Pane {...props} title={title} />;
}

export function detailsTable(model: ScreenModel): TableData {
	const {agent = '', work, sprint, fact} = model.detailed ?? {};
	const sheet = new Sheet(model.size);
	// A story is told whole, whatever the window and the filters leave out.
	const whole = model.query.with({since: startOfTime, filter: {}});
	if (fact && isIncident(fact)) describeIncident(sheet, fact, whole, model);
	else if (sprint !== undefined) describeSprint(sheet, sprint, whole);
	else if (work === undefined) describeAgent(sheet, agent, whole, model);
	else describeWork(sheet, work, whole, model);
	return sheet.toTable(false);
}

function isIncident(fact: Fact): fact is Incident {
	if (fact.table === 'marks') return fact.kind === 'model';
	if (fact.table === 'waits') return fact.kind === 'waiting';
	return fact.table === 'stalls' || fact.table === 'findings' || fact.table === 'cyber';
}
