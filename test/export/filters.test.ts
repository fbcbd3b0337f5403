// A filtered export shows what the other commands show with the same filter.
import {expect, test} from 'vitest';
import {output, snapshot} from '../support/command.ts';
import {night} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';

const idsOf = ({agents}) => agents.map(({id}) => id).sort();

function exportOf(place, source, agent) {
	return place.write(`kept/${agent}.json`, output(['export', source, '--agent', agent], {place}));
}

test('--agent keeps that agent, and only the names of those it worked with', () => {
	const place = scratch();
	const file = exportOf(place, night, 'api');
	const [expected, replayed] = [snapshot([night, '--agent', 'api']), snapshot([file])];
	expect(idsOf(replayed)).toEqual(['api']);
	expect(replayed.work).toEqual(expected.work);
	const stats = (...args) => JSON.parse(output(['stats', '--json', '--by', 'agent', ...args])).rows;
	expect(stats(file)).toEqual(stats(night, '--agent', 'api'));

	const again = JSON.parse(output(['export', file, '--since', '7d']));
	expect(Object.keys(again.glow)).toEqual(['api']);
	expect(again.agents.filter(({history}) => history?.filtered_out)).not.toEqual([]);
});

test('exports of two agents that worked together, kept in one folder, show both', () => {
	const place = scratch();
	const {agents} = JSON.parse(output(['export', night, '--agent', 'api']));
	const peer = agents.find(({history}) => history?.filtered_out).id;
	for (const agent of ['api', peer]) exportOf(place, night, agent);
	expect(idsOf(snapshot([place.at('kept')]))).toEqual(['api', peer].sort());
});
