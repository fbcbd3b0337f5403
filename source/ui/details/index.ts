import type {Fact} from '../../crew/fact.ts';
import {always} from '../../crew/facts.ts';
import {type Incident, incidentName} from '../../crew/incidents.ts';
import {phrase} from '../../text/words.ts';
import type {Listing, Target} from '../listing.ts';
import {shortName} from '../looks.ts';
import {Sheet} from '../overlays/sheet.ts';
import type {Scene} from '../scene.ts';
import {describeAgent} from './agent.ts';
import {describeIncident} from './incident.ts';
import {describeWork} from './work.ts';

/** The most particular thing that the target names: an incident, else work, else an agent. */
export function details(scene: Scene, {agent, work, fact}: Target): Listing {
	const {nameOf} = scene.snapshot;
	const sheet = new Sheet(scene.world.size);
	// A story is told whole, whatever the window and the filters leave out.
	const whole = scene.lens.with({since: always, filter: {}});
	const titled = (title: string): Listing => ({title, columns: [], rows: sheet.rows, empty: ''});
	if (fact && isIncident(fact)) {
		describeIncident(sheet, fact, whole, scene);
		return titled(
			phrase([
				shortName(nameOf(agent), scene.world.size.width),
				incidentName(fact),
				work && `on ${work}`,
			]),
		);
	}
	if (work !== undefined) {
		describeWork(sheet, work, whole, scene);
		return titled(`Work ${work}`);
	}
	describeAgent(sheet, agent ?? '', whole, scene);
	return titled(`Agent ${nameOf(agent)}`);
}

function isIncident(fact: Fact): fact is Incident {
	if (fact.table === 'marks') return fact.kind === 'model';
	return fact.table === 'stalls' || fact.table === 'findings' || fact.table === 'cyber';
}
