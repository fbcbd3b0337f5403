// Goes to an agent's tmux pane. It prints nothing on arriving, because a key binding would show
// that on top of the pane.

import {isAt, listCandidates, nobodyIn, paneOfPerson, skippedNote} from '../jump/candidates.ts';
import type {Destination} from '../jump/destination.ts';
import {isReachable, type JumpOutcome, jump} from '../jump/jump.ts';
import {currentPane, showMessage, showPaneMenu} from '../jump/tmux-client.ts';
import {plainText} from '../text/plain.ts';
import {UserError} from '../text/user-error.ts';
import {phrase} from '../text/words.ts';
import type {Options} from './flags/options.ts';
import {openForNeeds} from './opening/open-for-needs.ts';
import {dismissalsNotice} from './opening/switched-off.ts';
import {warn} from './output/warnings.ts';

type Failure = Exclude<JumpOutcome, {type: 'arrived'}>;

export async function run(options: Options): Promise<void> {
	try {
		await go(options);
	} catch (error) {
		if (!(options.flags.tmux && error instanceof UserError && (await showMessage(error.message))))
			throw error;
	}
}

async function go(options: Options): Promise<void> {
	const {tmux, agent = []} = options.flags;
	const say = async (text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> => {
		if (!(tmux && (await showMessage(text)))) stream.write(`${plainText(text)}\n`);
	};
	const opened = await openForNeeds(options);
	if (!opened) return say(nobodyIn(undefined));
	const {snapshot, dismissals, hosts} = opened;
	const setup = {dismissals, hosts, command: options.jumpCommand};
	const here = snapshot.agents.some(({panes}) => panes.length > 0)
		? paneOfPerson(snapshot, dismissals, await currentPane())
		: undefined;
	const candidates = listCandidates(snapshot, dismissals, here);
	const elsewhere = candidates.filter((each) => !isAt(each, here));
	const failures = new Map<Destination, Failure>();
	// One that cannot be reached must not stand in the way of those that can.
	for (const destination of elsewhere.filter((each) => isReachable(each, setup))) {
		const outcome = await jump(destination, snapshot, setup);
		if (outcome.type === 'arrived') {
			if (!tmux) warn(dismissalsNotice(dismissals));
			const passed = elsewhere.filter((each) => failures.has(each) || !isReachable(each, setup));
			const note = skippedNote(snapshot, destination, passed);
			return note ? say(note, process.stderr) : undefined;
		}
		const hasMenu =
			tmux &&
			outcome.type === 'ambiguous' &&
			(await showPaneMenu(`${destination.name} is in one of these`, outcome.panes));
		if (hasMenu) return;
		failures.set(destination, outcome);
	}
	// A name asks for a pane, so the one that the person is in is a better answer than none.
	const own = candidates.find((each) => isAt(each, here));
	const last = agent.length > 0 ? (own ?? elsewhere[0]) : (elsewhere[0] ?? own);
	if (!last) return say(nobodyIn(snapshot));
	const outcome = failures.get(last) ?? (await jump(last, snapshot, setup));
	if (outcome.type !== 'arrived') throw refusalOf(last, outcome);
	if (agent.length === 0) await say(nobodyIn(snapshot, 'Nobody else'));
}

function refusalOf({name}: Destination, outcome: Failure): UserError {
	// Line breaks inside either sentence become spaces, so that the message stays two lines.
	const refuse = (cause: string, wayOut: string | undefined): UserError =>
		new UserError(phrase([plainText(cause), wayOut && plainText(wayOut)], '\n'));
	if (outcome.type === 'unreachable') {
		const {cause, folder, wayOut} = outcome;
		const problem = phrase([
			`cannot go to ${name}: ${cause}.`,
			folder && `Its folder is ${folder}`,
		]);
		return refuse(problem, wayOut && `${wayOut.label}: ${wayOut.text}`);
	}
	const {panes} = outcome;
	return refuse(
		`${name} could be in ${panes.map(({id, address}) => `${id} (${address})`).join(' or ')}`,
		`Pick one: ${panes.map(({id}) => `tmux switch-client -t ${id}`).join(', or ')}`,
	);
}
