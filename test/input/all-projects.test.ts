// --all takes the harness logs of the current project, and of each one in which a session ran.
import {expect, onTestFinished, test, vi} from 'vitest';
import {snapshot} from '../support/command.ts';
import {jsonAt} from '../support/crew.ts';
import {commission} from '../support/crews.ts';
import {finished, machine} from '../support/running.ts';
import {useEnv} from '../support/scratch.ts';
import {followAtRest} from '../support/stepping.ts';

const workIn = (json) => json.work.open.map(({id}) => id).sort();

function projects() {
	const self = machine();
	for (const name of ['shop', 'site', 'unused']) {
		self.folderOf(name);
		self.place.write(`${name}/.crew/events.jsonl`, [commission(`${name}-1`, 'builder')]);
	}
	return self;
}

test('when it reads once', () => {
	const self = projects();
	self.claude('s1', finished, {folder: self.place.at('site/docs')});
	const log = self.place.write('logs/events.jsonl', [commission('named-1', 'builder')]);
	expect(workIn(snapshot([], self))).toEqual(['shop-1']);
	expect(workIn(snapshot(['--all'], self))).toEqual(['shop-1', 'site-1']);
	expect(workIn(snapshot(['--all', log], self))).toEqual(['named-1', 'shop-1', 'site-1']);
});

test('a project’s log counts though a large one of its format has just been read', () => {
	const self = projects();
	self.claude('s1', finished, {folder: self.place.at('site')});
	const older = commission('site-1', 'builder');
	self.place.write('site/.crew/events.jsonl', [{...older, at: new Date(Date.now() - 3_600_000)}]);
	const many = Array.from({length: 3000}, (_, index) => commission(`shop-${index}`, 'builder'));
	self.place.write('shop/.crew/events.jsonl', many);
	expect(workIn(snapshot(['--all'], self))).toContain('site-1');
});

test('outside any project, only those in which a session ran', () => {
	const {place, claude} = projects();
	claude('s1', finished, {folder: place.at('site')});
	expect(workIn(snapshot(['--all'], {place}))).toEqual(['site-1']);
});

test('live, from the first session of a project on', async () => {
	const {place, claude, cwd} = projects();
	useEnv(place.env);
	const currentFolder = vi.spyOn(process, 'cwd').mockReturnValue(cwd);
	onTestFinished(() => void currentFolder.mockRestore());
	const inputs = await followAtRest([], {all: true});
	claude('s1', finished, {folder: place.at('site')});
	await expect.poll(() => workIn(jsonAt(inputs))).toEqual(['shop-1', 'site-1']);
	place.append('site/.crew/events.jsonl', [commission('site-2', 'builder')]);
	await expect.poll(() => workIn(jsonAt(inputs))).toContain('site-2');
});
