import Sqlite from 'libsql';
import {expect, onTestFinished, test} from 'vitest';
import {
	answer,
	prompt,
	sessionFolder,
	start,
	workspace,
	writeSession,
} from '../../support/copilot.js';
import {follow, load} from '../../support/crew.ts';
import {scratch} from '../../support/scratch.ts';
import {viewsOf} from '../../support/sessions.ts';
import {marker} from '../../support/transcripts.js';

const todos = `
	CREATE TABLE todos (id, title, description, status, updated_at DEFAULT '2026-03-02 12:02:00');
	INSERT INTO todos (id, title, description, status) VALUES
		('${marker}1', 'Read', '${marker}', 'done'), ('${marker}2', 'Fix', NULL, 'in_progress'),
		('${marker}3', 'Test', NULL, 'pending'), ('${marker}4', 'Ship', NULL, 'blocked');`;

function session(sql) {
	const place = scratch();
	const log = writeSession(place, [start(0), prompt(1), answer(3)]);
	place.write(`${sessionFolder()}/workspace.yaml`, workspace());
	const database = new Sqlite(place.at(`${sessionFolder()}/session.db`));
	onTestFinished(() => void database.close());
	database.exec(sql);
	return {log, database};
}

const titles = (inputs) =>
	viewsOf(inputs)
		.json(4)
		.work.open.map(({title}) => title)
		.sort();

test('a log brings its todos, and a bad one is skipped', async () => {
	const {log} = session(`${todos} INSERT INTO todos (title, updated_at) VALUES ('Bad', 'soon');`);
	const crew = viewsOf(await load(log));
	expect(titles(crew.inputs)).toEqual(['Fix', 'Ship', 'Test']);
	expect(crew.at(4)).toMatchObject({states: {s1: 'your_turn'}, completed: 1});
	expect(crew.at(1.5).open).toEqual([]);
	expect(
		crew
			.json(4)
			.sources.map(({skipped}) => skipped)
			.sort(),
	).toEqual([0, 1]);
	expect(JSON.stringify(crew.json(4))).not.toContain(marker);
});

test('live, todos appear in a database that had none, and follow its changes', async () => {
	const {log, database} = session('CREATE TABLE workflow_runs (run_id)');
	const inputs = await follow(log);
	expect(inputs.reports.map(({failure}) => failure)).toEqual([undefined, undefined]);
	database.exec(todos);
	await expect.poll(() => titles(inputs)).toEqual(['Fix', 'Ship', 'Test']);
	database.exec(
		`UPDATE todos SET status = 'done' WHERE title = 'Fix'; DELETE FROM todos WHERE title = 'Ship'`,
	);
	await expect.poll(() => titles(inputs)).toEqual(['Test']);
});
