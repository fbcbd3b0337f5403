// Prints the end of the pane that `jump` would go to.
import {listCandidates, nobodyIn, paneOfPerson, skippedNote} from '../jump/candidates.ts';
import type {Destination} from '../jump/destination.ts';
import {peekAt} from '../jump/peek.ts';
import {activeClient} from '../jump/tmux-client.ts';
import {plainText} from '../text/plain.ts';
import {UserError} from '../text/user-error.ts';
import type {Options} from './flags/options.ts';
import {openForNeeds} from './opening/open-for-needs.ts';
import {warn} from './output/warnings.ts';

const mostLines = 30;

const hasOnePane = ({panes}: Destination): boolean => panes.length === 1;

const print = (lines: readonly string[]): void =>
	void process.stdout.write(`${lines.join('\n')}\n`);

export async function run(options: Options): Promise<void> {
	const opened = await openForNeeds(options);
	if (!opened) return print([nobodyIn(undefined)]);
	const {snapshot, dismissals, hosts} = opened;
	// With no client attached the person is in no pane, so the most urgent one is shown.
	const client = await activeClient();
	const candidates = listCandidates(
		snapshot,
		dismissals,
		paneOfPerson(snapshot, dismissals, client?.farPane ?? client?.pane),
	);
	const destination = candidates.find(hasOnePane) ?? candidates[0];
	if (!destination) return print([nobodyIn(snapshot)]);

	const {agent, name, panes} = destination;
	const peek = await peekAt(destination, hosts);
	if ('cause' in peek) throw new UserError(plainText(`cannot show ${name}: ${peek.cause}.`));
	const heading = plainText(`${snapshot.fullNameOf(agent)}, in pane ${panes[0]}:`);
	print([heading, ...peek.lines.slice(-mostLines)]);
	const passed = candidates.filter((each) => !hasOnePane(each));
	warn(skippedNote(snapshot, destination, passed));
}
