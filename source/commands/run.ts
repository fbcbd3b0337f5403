import {HeapFull} from '../system/heap.ts';
import {sourceStackOf} from '../system/stack-trace.ts';
import {raiseHangUpAtExit} from '../terminal/hang-up.ts';
import {plainText} from '../text/plain.ts';
import {causeOf, codeOf, UsageError, UserError} from '../text/user-error.ts';
import {completionScript} from './completion/index.ts';
import {parseArguments} from './flags/arguments.ts';
import {type Options, resolveOptions} from './flags/options.ts';
import type {CommandName} from './flags/table.ts';
import {helpFor, helpOnTopic} from './help.ts';

type Command = {run(options: Options): Promise<void>};
type CrewCommandName = Exclude<CommandName, 'help' | 'completion'>;

// Loaded on demand, so that a command with no screen pays for neither React nor Ink.
const commands: Readonly<Record<CrewCommandName, () => Promise<Command>>> = {
	live: () => import('./live.ts'),
	replay: () => import('./replay.ts'),
	demo: () => import('./demo/index.ts'),
	snapshot: () => import('./snapshot.ts'),
	status: () => import('./status.ts'),
	jump: () => import('./jump.ts'),
	peek: () => import('./peek.ts'),
	// cli.ts has saved its input by now.
	'claude-status-line': async () => ({run: (await import('./status.ts')).runForStatusLine}),
	report: () => import('./report.ts'),
	stats: () => import('./stats.ts'),
	incidents: () => import('./incidents.ts'),
	export: () => import('./export.ts'),
	check: () => import('./check.ts'),
	history: () => import('./history/index.ts'),
	stream: () => import('./stream/index.ts'),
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

/** Runs the command, and ends the process with a message and a status if it fails. */
export function main(argv: readonly string[]): void {
	raiseHangUpAtExit();
	process.on('uncaughtException', fail);
	process.on('unhandledRejection', fail);
	runCommandLine(argv).catch(fail);
}

export async function runCommandLine(argv: readonly string[]): Promise<void> {
	const parsed = parseArguments(argv);
	const {command, operands, flags} = parsed;
	// These four read no settings, so that a mistake there breaks neither the help nor a shell's start.
	if (flags.help) process.stdout.write(helpFor(command));
	else if (flags.version) process.stdout.write(`${CREW_TOP_VERSION}\n`);
	else if (command === 'help') process.stdout.write(helpOnTopic(operands));
	else if (command === 'completion') process.stdout.write(completionScript(operands));
	else if (command === 'claude-status-line' && argv[0] !== command)
		throw new UsageError(`put the flags after ${command}`);
	else {
		const options = resolveOptions(parsed);
		await (await commands[command]()).run(options);
	}
}
