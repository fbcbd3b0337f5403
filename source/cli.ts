import {completionScript} from './commands/completion/index.ts';
import {parseArguments} from './commands/flags/arguments.ts';
import {type Options, resolveOptions} from './commands/flags/options.ts';
import type {CommandName} from './commands/flags/table.ts';
import {helpFor, helpOnTopic} from './commands/help.ts';
import {HeapFull} from './system/heap.ts';
import {sourceStackOf} from './system/stack-trace.ts';
import {raiseHangUpAtExit} from './terminal/hang-up.ts';
import {plainText} from './text/plain.ts';
import {causeOf, codeOf, UserError} from './text/user-error.ts';

type Command = {run(options: Options): Promise<void>};
type CrewCommandName = Exclude<CommandName, 'help' | 'completion'>;

// Loaded on demand, so that a command with no screen pays for neither React nor Ink.
const commands: Readonly<Record<CrewCommandName, () => Promise<Command>>> = {
	live: () => import('./commands/live.ts'),
	replay: () => import('./commands/replay.ts'),
	demo: () => import('./commands/demo.ts'),
	snapshot: () => import('./commands/snapshot.ts'),
	status: () => import('./commands/status.ts'),
	jump: () => import('./commands/jump.ts'),
	report: () => import('./commands/report.ts'),
	stats: () => import('./commands/stats.ts'),
	incidents: () => import('./commands/incidents.ts'),
	export: () => import('./commands/export.ts'),
	check: () => import('./commands/check.ts'),
	history: () => import('./commands/history/index.ts'),
};

/** A failure of the system, such as a full disk, is one line. Anything else is a bug in crew-top. */
function describeUnexpected(error: unknown): string[] {
	if (error instanceof HeapFull) return error.message.split('\n');
	if (!(error instanceof Error) || 'syscall' in error) return [causeOf(error)];
	return ['this is a bug; please report it with these lines.', ...sourceStackOf(error).split('\n')];
}

function fail(error: unknown): never {
	// A reader that has had enough, as with `| head`, is no failure, and changes no verdict.
	if (codeOf(error) === 'EPIPE') process.exit();
	const isKnown = error instanceof UserError;
	const lines = isKnown ? error.message.split('\n', 2) : describeUnexpected(error);
	// After the screen's own exit handler, or the message would vanish with the alternate screen.
	process.on('exit', () => process.stderr.write(`crew-top: ${lines.map(plainText).join('\n')}\n`));
	process.exit(isKnown ? error.exitStatus : 1);
}

raiseHangUpAtExit();
process.on('uncaughtException', fail);
process.on('unhandledRejection', fail);

const parsed = parseArguments(process.argv.slice(2));
const {command, operands, flags} = parsed;
// These four read no settings, so that a mistake there breaks neither the help nor a shell's start.
if (flags.help) process.stdout.write(helpFor(command));
else if (flags.version) process.stdout.write(`${CREW_TOP_VERSION}\n`);
else if (command === 'help') process.stdout.write(helpOnTopic(operands));
else if (command === 'completion') process.stdout.write(completionScript(operands));
else {
	const options = resolveOptions(parsed);
	void commands[command]().then(({run}) => run(options));
}
