// Compares crew-top with what the agents' own screens show, and keeps every result.
//
// A *moment* begins when the agent's screen shows it. Within two seconds `snapshot --json`, `status`
// and the live screen must give the right state, reason, name and pane. A new need must ring and run
// `--on-alert` once, and any other moment must do neither. A jump must select the session's pane, and
// at a prompt a peek must show the question and its choices. At the end, each wait must be in a replay
// and in `stats`, within two seconds of its real length, also once the transcripts are deleted.
//
// An expectation describes one session, and holds until the next one for that session:
//   state       a state, or a list where the documentation allows several
//   reason      why it waits
//   cause       what `needs_you` says of a failed turn
//   resetsAt    when its usage limit ends, where the program records that
//   hasPane     false where the session has outlived its terminal
//   unprompted  true where the program in its pane has had no prompt yet, and so has a row of its own
//   visited     true once the person has jumped to its finished turn
//   subagent    {script, state} for its sub-agent
//   alert       the type of alert that this moment brings. A wait brings one unless this is null.
//   alertWithin how soon, where the program does not report the prompt
//   after       how long to wait before looking, where the program itself is slow to tell
//   within      how much longer crew-top may then take to agree
//   fromCall    true where the wait is timed from the model's call: it is guessed, or on no screen
import {poll, sleepUntil} from '../waiting.js';
import {AlertLedger} from './alerts.js';
import {jumpProblems} from './jump.js';
import {screenProblems, statusProblems} from './outputs.js';
import {partsOfPrompt, peekProblems, promptReasons, sidePanePeek} from './peek.js';
import {snapshotProblems} from './snapshot.js';
import {spendingProblems} from './spending.js';
import {WaitLedger} from './waits.js';

/** A state that is right only at first, or an alert that is false, shows within this time. */
const settling = 1000;

export class Checker {
	results = [];
	#expected = new Map();
	#waits = new WaitLedger();
	#spending;

	constructor(crewTop, log) {
		this.crewTop = crewTop;
		this.log = log;
		this.ledger = new AlertLedger(crewTop);
	}

	/** Waits until the session's pane shows `truth`, then checks every session. A closed pane has none. */
	async moment(label, session, truth, expectation) {
		if (truth) await session.pane.shows(truth);
		const seenAt = Date.now();
		const screen = truth && (await session.pane.screen());
		this.log('moment', {label, agent: session.id, expected: expectation, screen});
		this.#expected.set(session, expectation);

		await sleepUntil(seenAt + (expectation.after ?? session.program.showsAfter ?? settling));
		let problems;
		let shownAt;
		const agrees = async () => {
			shownAt = Date.now();
			problems = await this.#look();
			return problems.length === 0;
		};
		await poll(agrees, expectation.within ?? settling, settling);
		// If the agent has moved on meanwhile, the scenario is at fault and the comparison means nothing.
		if (truth) await session.pane.shows(truth, settling);
		this.#keep({kind: 'moment', label, problems});
		await this.alert(label, session, expectation, seenAt);
		if (truth && promptReasons.includes(expectation.reason)) {
			await this.peek(label, session, await this.#partsOfPrompt(session));
		}
		await this.#waits.note(label, session, expectation, {seenAt, shownAt});
	}

	/** Since the last such check, only the alert that this expectation brings should have come. */
	async alert(label, session, expectation, seenAt) {
		this.#keep({kind: 'bell', label, ...(await this.ledger.settle(session, expectation, seenAt))});
	}

	/** Changes what is expected of a session, for the moments that follow. */
	assume(session, expectation) {
		this.#expected.set(session, expectation);
		this.#waits.end(session);
	}

	/** Says what the whole scenario has cost, as `{calls, dollarsPerCall}`, for `remembered` to check. */
	spent(spending) {
		this.#spending = spending;
	}

	/** `act` should lead to the session's pane. With `client`, that tmux client should follow. */
	async jump(label, session, act, client) {
		const problems = await jumpProblems(this.crewTop.pane, session.pane, act, client);
		this.#keep({kind: 'jump', label, problems});
	}

	jumpTo(label, session, id = session.id) {
		return this.jump(label, session, () => this.crewTop.run('jump', '--agent', id));
	}

	/** With no pane to go to, jump fails. It says how to get the session back. */
	async jumpFails(label, session) {
		const {status, stdout, stderr} = await this.crewTop.run('jump', '--agent', session.id);
		const said = stdout + stderr;
		const {program, id, wayBack = program.resume(id)} = session;
		const resume = [program.command, ...wayBack].join(' ');
		const problems = [this.crewTop.folder, resume]
			.filter((text) => !said.includes(text))
			.map((text) => `jump does not print "${text}", but: ${said.trim()}`);
		if (status !== 1) problems.push(`jump exits with ${status}, not 1`);
		this.#keep({kind: 'jump', label, problems});
	}

	/** `crew-top peek` should print something that matches each of `parts`. */
	async peek(label, session, parts, id = session.id) {
		const problems = await peekProblems(this.crewTop, id, session.pane, parts);
		this.#keep({kind: 'peek', label, problems});
	}

	/** The session's prompt should be readable on a live screen that is narrower than its pane. */
	async peekInSidePane(label, session) {
		const {screen, problems} = await sidePanePeek(this.crewTop, await this.#partsOfPrompt(session));
		this.log('side pane', {label, screen});
		this.#keep({kind: 'peek', label: `${label}, in a side pane`, problems});
	}

	/** For a fact that is neither a state, an alert nor a jump. */
	also(label, problems) {
		this.#keep({kind: 'moment', label, problems});
	}

	/** Catches an alert that the last moment brought late. */
	async finish() {
		await sleepUntil(Date.now() + settling);
		const {problems} = await this.ledger.settle();
		if (problems.length > 0) this.#keep({kind: 'bell', label: 'after the last moment', problems});
	}

	/** Checks what crew-top still knows after the live screen has quit. */
	async remembered(when) {
		for (const result of await this.#waits.results(this.crewTop)) {
			this.#keep({...result, label: `${result.label}, ${when}`});
		}
		if (!this.#spending) return;
		this.also(`what was spent, ${when}`, await spendingProblems(this.crewTop, this.#spending));
	}

	async #partsOfPrompt(session) {
		return partsOfPrompt(session, this.#expected.get(session).reason, await session.pane.screen());
	}

	async #look() {
		const {crewTop} = this;
		const [json, status, screen] = await Promise.all([
			crewTop.run('snapshot', '--json'),
			crewTop.run('status'),
			crewTop.pane.screen(),
		]);
		if (json.status !== 0) return [`snapshot fails: ${json.stderr.trim()}`];
		const snapshot = JSON.parse(json.stdout);
		this.log('crew-top', {snapshot, status: status.stdout, screen});
		return [
			...snapshotProblems(snapshot, this.#expected),
			...statusProblems(snapshot, status.stdout),
			...screenProblems(snapshot, screen),
		];
	}

	#keep(result) {
		this.log('result', result);
		this.results.push(result);
	}
}
