import {expect, onTestFinished, test, vi} from 'vitest';
import {isLookingAtFar} from '../../source/alerts/attention.ts';

const now = 1e12;
const client = (pane, attached, typed) => ({
	pane,
	attachedAt: now - attached * 1000,
	lastKeyAt: now - typed * 1000,
});

test.each([
	['typed there through a window here', client('gpu:%1', 300, 10), [client('%7', 900, 10)], true],
	['typed there from a terminal with no tmux', client('gpu:%1', 300, 10), [], true],
	[
		'typed there, and then went to another window here',
		client('gpu:%1', 300, 30),
		[client('%0', 900, 5)],
		false,
	],
	['only jumped there', client('gpu:%1', 5, 5), [], false],
	['typed in another pane there', client('gpu:%2', 300, 10), [], false],
])('a person who %s', (_, far, here, isLooking) => {
	const clock = vi.spyOn(Date, 'now').mockReturnValue(now);
	onTestFinished(() => clock.mockRestore());
	expect(isLookingAtFar('gpu:%1', [far], here)).toBe(isLooking);
});
