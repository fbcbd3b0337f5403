// A synthetic Crew Record: for every four events, one work item and two deliveries.
import fs from 'node:fs';

const minute = 60_000;
const start = Date.parse('2026-01-01T00:00:00Z');
const time = (minutes) => new Date(start + minutes * minute).toISOString();
const workers = ['api', 'web', 'data', 'infra', 'docs', 'tester'];
const itemsInSprint = 50;

export function writeRecord(file, events) {
	const items = Array.from({length: events / 4}, (_, number) => ({
		work: `W-${number}`,
		agent: workers[number % workers.length],
		at: (minutes) => time(number + minutes),
	}));
	const everyNth = (count) => items.filter((_, number) => number % count === 0);
	const span = ({work, agent, at}) => ({agent, work, started_at: at(1), ended_at: at(3)});
	const record = {
		schema_version: 'crew-record.v0',
		source: 'synthetic',
		synthetic: true,
		generated_at: time(items.length + 10),
		agents: ['lead', ...workers].map((id) => ({id, family: 'claude'})),
		sprints: everyNth(itemsInSprint).map(({at}, number) => ({
			id: `S${number}`,
			title: `Sprint ${number}`,
			state: 'open',
			opened_at: at(0),
			members: items
				.slice(number * itemsInSprint, (number + 1) * itemsInSprint)
				.map(({work}) => work),
		})),
		work: items.map(({work, agent, at}) => ({
			id: work,
			title: `Build the part called ${work}`,
			producer: agent,
			reviewer: 'lead',
			created_at: at(0),
			updated_at: at(5),
			work_state: 'completed',
		})),
		deliveries: items.flatMap(({work, agent, at}) => [
			{sent_at: at(0), sender: 'lead', recipient: agent, kind: 'coding request', work},
			{sent_at: at(4), sender: agent, recipient: 'lead', kind: 'review request', work},
		]),
		events: items.flatMap(({work, at}) => [
			...[1, 2, 3].map((step) => ({at: at(step), type: 'progress', work})),
			{at: at(5), type: 'converged', work},
		]),
		stalls: everyNth(25).map(span),
		findings: everyNth(40).map((item) => ({
			...span(item),
			kind: 'scope_breach',
			severity: 'warning',
		})),
	};
	fs.writeFileSync(file, JSON.stringify(record));
}
