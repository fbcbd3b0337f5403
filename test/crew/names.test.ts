import {expect, test} from 'vitest';
import {describeCandidate, knownAgents, matchName} from '../../source/crew/query/name-matching.ts';
import {describeAgent} from '../../source/timeline/agent-history.ts';
import {snapshotAt} from '../support/crew.ts';
import {inputsOf, timelineOf} from '../support/timelines.ts';

function renamedSessions() {
	const timeline = timelineOf({
		aaaa1111: {label: 'Draft', aliases: ['main', 'main:aaaa']},
		bbbb2222: {label: 'main', aliases: ['main', 'main:bbbb']},
		cccc3333: {label: 'Scratch', aliases: ['tax'], program: 'codex'},
		dddd4444: {label: 'Scratch', aliases: ['vat']},
	});
	const rename = (id, profile) => describeAgent(timeline.agents.get(id), 10, profile);
	rename('aaaa1111', {label: 'login', title: 'Mend the sign-in page'});
	rename('cccc3333', {label: 'Drafting rules'});
	rename('dddd4444', {label: 'cccc3333'});
	return knownAgents(inputsOf(timeline).crew);
}

test.each([
	['login', ['aaaa1111']],
	['mend the', ['aaaa1111']],
	['main', ['aaaa1111', 'bbbb2222']],
	['main:aaaa', ['aaaa1111']],
	['shop/login', ['aaaa1111']],
	['Draft', ['aaaa1111']],
	['cccc3333', ['cccc3333']],
])('--agent %s finds %j', (typed, ids) => {
	expect(matchName(renamedSessions(), typed)).toEqual({ids});
});

test('a name that two agents once had is ambiguous, and both are listed by their present ones', () => {
	expect(matchName(renamedSessions(), 'Scratch').ambiguous.map(describeCandidate)).toEqual([
		'Drafting rules (codex, cccc3333)',
		'cccc3333 (claude, dddd4444)',
	]);
});

test('a name has its project where there are several', () => {
	const shop = timelineOf({a: {label: 'main'}, b: {label: 'Add tax'}});
	const blog = timelineOf({c: {label: 'main', program: 'codex'}}, {project: '/projects/blog'});
	expect(snapshotAt(inputsOf(shop)).fullNameOf('b')).toBe('Add tax (claude)');
	expect(['a', 'b', 'c'].map(snapshotAt(inputsOf(shop, blog)).fullNameOf)).toEqual([
		'shop/main (claude)',
		'Add tax (claude, shop)',
		'blog/main (codex)',
	]);
});
