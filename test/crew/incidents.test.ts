import {expect, test} from 'vitest';
import {
	incidentEvidence,
	incidentLength,
	incidentName,
	incidentStart,
	listIncidents,
} from '../../source/crew/incidents/incidents.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

const session = transcript();

async function incidentsAt(minute, lines) {
	const {query, at} = snapshotAt(await load(writeTranscripts(scratch(), lines)), minutes(minute));
	return listIncidents(query).map((incident) => [
		incidentName(incident),
		(incidentStart(incident) - minutes(0)) / 60_000,
		incidentLength(incident, at),
		incidentEvidence(incident, at),
	]);
}

const asked = (minute, until, tool) => [
	session.call(minute, `call-${minute}`, tool),
	session.result(until, `call-${minute}`),
];

test('waits of a minute or more are incidents, counted from their calls, longest first', async () => {
	const lines = [
		session.prompt(0),
		...asked(1, 1.9, 'AskUserQuestion'),
		...asked(2, 3, 'AskUserQuestion'),
		...asked(4, 184, 'Edit'),
		session.answer(185),
	];
	expect(await incidentsAt(200, lines)).toEqual([
		['permission prompt?', 4, '3h', expect.stringMatching(/^Edit /)],
		['question', 2, '1m', 'AskUserQuestion has no answer'],
	]);
});

test('a wait that was given up has no known length', async () => {
	const lines = [session.prompt(0), session.call(1, 'call', 'AskUserQuestion')];
	expect(await incidentsAt(61, lines)).toMatchObject([['question', 1, '1h', expect.anything()]]);
	expect(await incidentsAt(3000, lines)).toMatchObject([['question', 1, '?', expect.anything()]]);
});
