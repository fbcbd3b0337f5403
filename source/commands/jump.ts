// Goes to an agent's tmux pane. It prints nothing on arriving, because a key binding would show
// that on top of the pane.
import {Dismissals} from '../alerts/dismissals.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {type Destination, destinationOf, listNeeds, reachableFirst} from '../jump/destination.ts';
import {type JumpOutcome, jump} from '../jump/jump.ts';
import {currentPane, showMessage, showPaneMenu} from '../jump/tmux-client.ts';
import {stateFolder} from '../settings/folders.ts';
import {plainText} from '../text/plain.ts';
import {UserError} from '../text/user-error.ts';
import {listSome, phrase} from '../text/words.ts';
import type {Options} from './flags/options.ts';
import {lastDay, NothingFound, openCrew} from './opening/open-crew.ts';
import {dismissalsNotice} from './opening/switched-off.ts';
import {warn} from './output/warnings.ts';

const nobody = 'Nobody needs you.';

export async function run(options: Options): Promise<void> {
	const {tmux, agent = []} = options.flags;
	const say = async (text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> => {
		if (!(tmux && (await showMessage(text)))) stream.write(`${plainText(text)}\n`);
	};
	try {
		await go(options, say);
	} catch (error) {
		if (error instanceof NothingFound && options.paths.length + agent.length === 0)
			await say(nobody);
		else if (!(tmux && error instanceof UserError && (await showMessage(error.message))))
			throw error;
	}
}

type Say = (text: string, stream?: NodeJS.WriteStream) => Promise<void>;

async function go(options: Options, say: Say): Promise<void> {
	const {snapshot} = await openCrew(options, {at: 'present', window: lastDay});
	const dismissals = new Dismissals(stateFolder());
	const {agents} = snapshot.query.view.filter;
	const wanted: Destination[] = agents
		? named(snapshot, agents)
		: listNeeds(snapshot, dismissals.has);
	const here = wanted.some(({panes}) => panes.length > 0) ? await currentPane() : undefined;
	const isHere = ({panes}: Destination): boolean => panes.length === 1 && panes[0] === here;
	const others = reachableFirst(wanted.filter((each) => !isHere(each)));
	// A name asks for a pane, so the one that the person is in is a better answer than none.
	const destination =
		others.find(({panes}) => !agents || panes.length > 0) ?? wanted.find(isHere) ?? others[0];
	if (!destination) return say(nobody);

	const outcome = await jump(destination, snapshot, dismissals);
	if (outcome.type !== 'arrived') return explain(destination, outcome, options);
	if (!options.flags.tmux) warn(dismissalsNotice(dismissals));
	if (agents) return;
	const passed = wanted.slice(0, wanted.indexOf(destination)).filter((each) => !isHere(each));
	if (isHere(destination)) await say('Nobody else needs you.');
	else if (passed.length > 0) {
		const names = listSome(
			passed.map(({name}) => name),
			3,
		);
		await say(`More urgent, but in no known tmux pane: ${names}`, process.stderr);
	}
}

/** A name may fit several agents, as a branch does. The most urgent comes first. */
function named(snapshot: Snapshot, ids: readonly string[]): Destination[] {
	const listed = snapshot.agents.map(({id}) => id).filter((id) => ids.includes(id));
	return [...new Set([...listed, ...ids])].map((id) => destinationOf(snapshot, id));
}

async function explain(
	{name}: Destination,
	outcome: Exclude<JumpOutcome, {type: 'arrived'}>,
	{flags}: Options,
): Promise<void> {
	// Only the line break between these two sentences is one.
	const refuse = (cause: string, wayOut: string | undefined): UserError =>
		new UserError(phrase([plainText(cause), wayOut && plainText(wayOut)], '\n'));
	if (outcome.type === 'unreachable') {
		const {cause, folder, command, commandLabel} = outcome;
		const problem = phrase([
			`cannot go to ${name}: ${cause}.`,
			folder && `Its folder is ${folder}`,
		]);
		throw refuse(problem, command && `${commandLabel}: ${command}`);
	}
	const {panes} = outcome;
	if (flags.tmux && (await showPaneMenu(`${name} is in one of these`, panes))) return;
	throw refuse(
		`${name} could be in ${panes.map(({id, address}) => `${id} (${address})`).join(' or ')}`,
		`Pick one: ${panes.map(({id}) => `tmux switch-client -t ${id}`).join(', or ')}`,
	);
}
