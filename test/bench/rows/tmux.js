// From an append to the bytes that tmux sends to its terminal.
import {spawnSync} from 'node:child_process';
import {showsWorking, timeAppend} from '../appending.js';
import {bounded, compared, notInstalled} from '../figures.js';
import {lnav} from '../lnav.js';
import {interleave, median} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {at, crewTop, endings, environment, eventsLog, isInstalled} from '../workspace.js';

const work = 'Append to screen, in tmux';
const againstLnav = '… against lnav';

export async function tmux() {
	if (!isInstalled('tmux')) return [notInstalled(work, 'tmux')];
	const [log, peerLog] = [eventsLog(1000), eventsLog(1001)];
	const ours = await inTmux('ours', crewTop(log), wholeFrame);
	const peer = isInstalled('lnav') && (await inTmux('peer', lnav(peerLog), /spawn_start/));
	const [times, peerTimes] = await interleave(9, [
		(round) => timeAppend(ours, log, showsWorking, round),
		(round) => peer && timeAppend(peer, peerLog, (role) => new RegExp(role), round),
	]);
	return [
		bounded(work, median(times), 50),
		peer
			? compared(againstLnav, median(times), median(peerTimes), 1)
			: notInstalled(againstLnav, 'lnav'),
	];
}

/** Each has a tmux server of its own, on a socket in the workspace. */
async function inTmux(name, command, firstScreen) {
	const server = ['-S', at(`${name}.socket`), '-f', '/dev/null'];
	endings.add(() => spawnSync('tmux', [...server, 'kill-server'], {env: environment}));
	const terminal = new Terminal(['tmux', ...server, 'new-session', ...command]);
	await terminal.shows(firstScreen);
	return terminal;
}
