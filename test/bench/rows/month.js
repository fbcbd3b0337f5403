// One live screen stays open through 20 days of 30 sessions, each of about 300 KB with a sub-agent.
// Its clock skips four hours at a time, and it must show each batch before it gets the next.
// A question comes in a new transcript whose first line is older than another session's last.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {Clock} from '../clock.js';
import {bounded, compared, megabytes} from '../figures.js';
import {save, sessionOf} from '../inputs/claude-code/sessions.js';
import {Transcript} from '../inputs/claude-code/transcript.js';
import {until} from '../measure.js';
import {wholeFrame} from '../terminal.js';
import {WatchedScreen} from '../watched-screen.js';
import {at} from '../workspace.js';

const minute = 60_000;
const day = 24 * 60 * minute;
const days = 20;
const batchesPerDay = 6;
const sessionsPerBatch = 5;
const sessionGap = day / batchesPerDay / sessionsPerBatch;
/** By then the window of 24 hours is full, and the code is compiled. */
const earlyDay = 3;
const questionDays = [1, 2, 3, 10, 15, 20];
/** Time for the screen to finish what a batch began. */
const settlesWithin = 1500;

const home = at('month');
const project = at('month-project');
const alerts = at('month-alerts');

export async function month() {
	fs.mkdirSync(`${home}/projects`, {recursive: true});
	fs.mkdirSync(project);
	fs.writeFileSync(alerts, '');
	// It starts in the past, so that no file looks old in the instant before its time is set.
	const clock = new Clock(Date.now() - (days + 1) * day);
	const screen = new WatchedScreen(['--all', '--on-alert', 'cat >> "$ALERTS"'], {
		clock,
		cwd: project,
		env: {CLAUDE_CONFIG_DIR: home, XDG_CACHE_HOME: at('month-cache'), ALERTS: alerts},
	});
	await screen.shows(wholeFrame);
	const held = {};
	const delays = {early: [], late: []};
	for (let today = 1; today <= days; today++) {
		for (let batch = 1; batch <= batchesPerDay; batch++) {
			await addBatch(screen, clock, `Day ${today} batch ${batch}`);
		}
		if (!questionDays.includes(today)) continue;
		await sleep(settlesWithin);
		held[today] = {...screen.handles(), ...(await screen.memory())};
		delays[today <= earlyDay ? 'early' : 'late'].push(await timeToAlert(clock));
	}
	await screen.quit();
	fs.rmSync(home, {recursive: true});

	const growth = (work, name, format) =>
		compared(work, held[days][name], held[earlyDay][name], 1.25, format);
	return [
		growth('One screen, 30 sessions a day: heap on day 20, against day 3', 'heap', megabytes),
		growth('… open descriptors', 'descriptors', String),
		growth('… watches', 'watches', String),
		bounded('… slowest alert of a question on days 1, 2 and 3', Math.max(...delays.early), 1000),
		bounded('… on days 10, 15 and 20', Math.max(...delays.late), 1000),
	];
}

/** The last of its sessions has just ended, and so is listed under "needs you". */
async function addBatch(screen, clock, name) {
	const began = clock.now();
	await clock.skipTo(began + sessionsPerBatch * sessionGap);
	for (let number = 1; number <= sessionsPerBatch; number++) {
		const session = sessionOf(project, {turns: 7, subagents: 1, responses: 35});
		session.name(`${name}.${number}`);
		save(home, session, began + number * sessionGap);
	}
	await screen.shows(new RegExp(`${name}.${sessionsPerBatch}`));
}

async function timeToAlert(clock) {
	const questions = () => fs.readFileSync(alerts, 'utf8').split('"reason":"question"').length;
	const before = questions();
	const session = new Transcript({project});
	session.prompt();
	session.now += 5 * minute;
	const [call] = session.call([{name: 'AskUserQuestion', input: {questions: []}, outcome: {}}]);
	const began = performance.now();
	save(home, session, clock.now());
	await until(() => questions() > before);
	const delay = performance.now() - began;

	session.result(call);
	session.answer();
	await clock.skipTo(session.now);
	save(home, session);
	return delay;
}
