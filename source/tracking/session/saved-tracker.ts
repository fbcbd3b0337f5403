// A session's tracker as bytes, from which it can go on in another process.
//
// V8 copies any graph of objects, with its circles, but forgets each object's class and cannot see
// `#private` fields. So the classes below use TypeScript's `private` and hold no function, and their
// instances are listed beside the graph.

import v8 from 'node:v8';
import {Findings} from '../../sentinel/findings.ts';
import {DigestMap} from '../../store/digest.ts';
import {Episodes} from '../../timeline/episodes.ts';
import {AgentFindings} from '../agent/agent-findings.ts';
import {CallLog} from '../agent/call-log.ts';
import {Checklist} from '../agent/checklist.ts';
import {ModelTracker} from '../agent/model-tracker.ts';
import {Prompts} from '../agent/prompts.ts';
import {SessionWriter} from '../agent/session-writer.ts';
import {Dialogs} from '../machine/dialogs.ts';
import {ExpectedEpisode} from '../machine/expected-episode.ts';
import {Recorder} from '../machine/recorder.ts';
import {RunningChildren} from '../machine/running-children.ts';
import {StateMachine} from '../machine/state-machine.ts';
import {Turn} from '../machine/turn.ts';
import {Work} from '../work.ts';
import {Hindsight} from './hindsight.ts';
import {Responses} from './responses.ts';
import {Session} from './session.ts';
import {SessionTracker} from './session-tracker.ts';
import {SessionTree} from './session-tree.ts';
import {Spawns} from './spawns.ts';
import {Subagent} from './subagent.ts';

const prototypes: readonly object[] = [
	AgentFindings,
	CallLog,
	Checklist,
	Dialogs,
	DigestMap,
	Episodes,
	ExpectedEpisode,
	Findings,
	Hindsight,
	ModelTracker,
	Prompts,
	Recorder,
	Responses,
	RunningChildren,
	Session,
	SessionTracker,
	SessionTree,
	SessionWriter,
	Spawns,
	StateMachine,
	Subagent,
	Turn,
	Work,
].map(({prototype}) => prototype);

export function saveTracker(tracker: SessionTracker): Uint8Array {
	const instances = prototypes.map((): object[] => []);
	// The loop also visits what it adds.
	const objects = new Set<object>([tracker]);
	for (const object of objects) {
		instances[prototypes.indexOf(Object.getPrototypeOf(object))]?.push(object);
		for (const part of partsOf(object)) if (typeof part === 'object' && part) objects.add(part);
	}
	return v8.serialize([tracker, instances]);
}

export function restoreTracker(bytes: Uint8Array): SessionTracker {
	const [tracker, instances] = v8.deserialize(bytes) as [SessionTracker, object[][]];
	for (const [index, prototype] of prototypes.entries()) {
		for (const object of instances[index] ?? []) Object.setPrototypeOf(object, prototype);
	}
	return tracker;
}

/** Nearly all the objects are episodes and numbers, which hold no instance. */
function partsOf(object: object): Iterable<unknown> {
	if (object instanceof Episodes || object instanceof DigestMap || 'signs' in object) return [];
	if (object instanceof Map) return [...object.keys(), ...object.values()];
	return object instanceof Set ? object : Object.values(object);
}
