// An id that crew-top makes up never equals one from a source.
import {expect, test} from 'vitest';
import {figures, jsonAt, load} from '../support/crew.ts';
import {commissioned, minutes, stamp, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';

const now = (inputs, view) => figures(jsonAt(inputs, minutes(10), view));

test('unnamed work gives way to tasks that are called run-1', async () => {
	const place = scratch();
	place.write('.agentic/events.jsonl', [start(0, 'engineer'), start(5, 'qa', {task: 'run-1'})]);
	place.write('.crew/events.jsonl', [commissioned(0, 'run-1~')]);
	const inputs = await load(place.folder);
	expect(now(inputs).open).toEqual(['run-1', 'run-1~', 'run-1~~']);
	const project = inputs.crew.projects.find(({timeline}) => timeline.scope.format === 'dinostack');
	expect([...project.localWorkIds('run-1')]).toEqual(['run-1']);
	expect(project.localWorkIds('run-1~~')).toContain(1);
});

test('an id with a project’s prefix gives way to one that a log spells so', async () => {
	const place = scratch();
	const rows = (...ids) => ids.map((id) => commissioned(0, id, id, {sprint: id}));
	place.write('shop/.crew/events.jsonl', rows('a'));
	place.write('blog/.crew/events.jsonl', rows('a', 'shop/a'));
	const inputs = await load(place.folder);
	const ids = ['blog/a', 'shop/a', 'shop/a~'];
	expect(now(inputs).open).toEqual(ids);
	expect(Object.keys(now(inputs).states).sort()).toEqual(ids);
	for (const id of ids) {
		expect(now(inputs, {agents: [id]}).open).toEqual([id]);
		expect(now(inputs, {sprints: [id]}).open).toEqual([id]);
	}
});

test('a second Brainfile item of one id gives way to an item called task-1#2', async () => {
	const place = scratch();
	for (const [index, id] of ['task-1', 'task-1', 'task-1#2'].entries())
		place.write(
			`.brainfile/board/${index}.md`,
			`---\nid: "${id}"\ncreatedAt: ${stamp(index)}\n---\n`,
		);
	expect(now(await load(place.folder)).open).toEqual(['task-1', 'task-1#2', 'task-1#2~']);
});
