// Processes where there is no /proc, as on macOS: from `ps`, and their folders and locks from `lsof`.
import path from 'node:path';
import {runProgram} from '../system/run-program.ts';
import {statOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import {codeOf} from '../text/user-error.ts';
import {type LockHolders, NoAnswer, type Process, type ProcessSystem} from './process-table.ts';

/** `lsof` can take seconds on a busy machine. */
const timeLimits = {ps: 2 * second, lsof: 6 * second};
/** `ucomm` is the program's name. On macOS `comm` would be its first argument. */
const columns = ['pid', 'ppid', 'state', 'tty', 'lstart', 'ucomm'];
/** For `lsof`: look up no host or port names, give no warnings, and print only pids and paths. */
const plainly = ['-n', '-P', '-w', '-F', 'pn'];
/** A script or a subcommand comes within this many words of a command line. */
const wordsNeeded = 20;

export const ps: ProcessSystem = {
	async readTable() {
		const all = parsePs(
			await ask('ps', ['-A', ...columns.flatMap((column) => ['-o', `${column}=`])]),
		);
		if (all.length === 0) throw new NoAnswer('ps gave no list');
		const byPid = new Map(all.map((each) => [each.pid, each]));
		return {get: (pid) => byPid.get(pid), all: () => all, commandLines, folders, lockHolders};
	},
	isAlive({pid}) {
		try {
			// Signal 0 sends nothing; it only asks whether the process exists.
			return process.kill(pid, 0);
		} catch (error) {
			return codeOf(error) !== 'ESRCH';
		}
	},
};

/** Both exit with 1 if one of the things that they are asked for is not there, and list the rest. */
async function ask(program: 'ps' | 'lsof', args: readonly string[]): Promise<string> {
	const limit = timeLimits[program];
	const locale = {LC_ALL: 'C', TZ: 'UTC'};
	const {outcome, status, output, complaint} = await runProgram(program, args, limit, locale);
	if (outcome === 'slow') throw new NoAnswer(`${program} gave no answer in ${limit / second} s`);
	if (outcome === 'missing') throw new NoAnswer(`${program} is not installed`);
	const lacksSome = status === 1 && (output !== '' || complaint === '');
	if (outcome === 'failed' && !lacksSome) throw new NoAnswer(`${program} failed`);
	return output;
}

async function commandLines(pids: readonly number[]): Promise<Map<number, string[]>> {
	if (pids.length === 0) return new Map();
	const output = await ask('ps', ['-ww', '-o', 'pid=', '-o', 'args=', '-p', pids.join()]);
	const lines = output.split('\n').map((line) => line.trim().split(/\s+/));
	return new Map(
		lines.map(([pid, ...words]) => [Number(pid), withWholePaths(words.slice(0, wordsNeeded))]),
	);
}

/** `ps` does not show where an argument ends, and Node may lie under "Application Support". */
function withWholePaths([word, ...rest]: readonly string[], pathsLeft = 2): string[] {
	if (word === undefined) return [];
	if (pathsLeft === 0) return [word, ...rest];
	const joined = (count: number): string => [word, ...rest.slice(0, count)].join(' ');
	const isPath = word.startsWith('/');
	const more = (isPath && [0, 1, 2, 3].find((count) => statOf(joined(count))?.isFile())) || 0;
	return [joined(more), ...withWholePaths(rest.slice(more), pathsLeft - Number(isPath))];
}

async function folders(pids: readonly number[]): Promise<Map<number, string>> {
	if (pids.length === 0) return new Map();
	return new Map(parseLsof(await ask('lsof', [...plainly, '-a', '-d', 'cwd', '-p', pids.join()])));
}

/** macOS does not tell who holds a lock, only who has its file open. */
async function lockHolders(folder: string, names: readonly string[]): Promise<LockHolders> {
	const files = names.map((name) => path.resolve(folder, name));
	const output = files.length > 0 ? await ask('lsof', [...plainly, '--', ...files]) : '';
	return {
		pids: new Map(parseLsof(output).map(([pid, file]) => [path.basename(file), pid])),
		isComplete: true,
	};
}

const psLine = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+\w{3} (\w{3} +\d+ [\d:]+ \d{4})\s+(.*?)\s*$/;

export function parsePs(output: string): Process[] {
	return output.split('\n').flatMap((line) => {
		const [, pid, parent, state, terminal = '', start, name] = psLine.exec(line) ?? [];
		if (name === undefined || state?.startsWith('Z')) return [];
		return {
			pid: Number(pid),
			parent: Number(parent),
			name,
			terminal: /^[?-]/.test(terminal) ? undefined : `/dev/${terminal}`,
			startedAt: Date.parse(`${start} UTC`),
		};
	});
}

/** Each path, with the process that has it open. */
export function parseLsof(output: string): [pid: number, path: string][] {
	const files: [number, string][] = [];
	let pid = 0;
	for (const line of output.split('\n')) {
		if (line.startsWith('p')) pid = Number(line.slice(1));
		else if (line.startsWith('n/')) files.push([pid, unescapeBytes(line.slice(1))]);
	}
	return files;
}

/** In the C locale lsof writes each byte beyond ASCII as `\xNN`, and doubles a backslash. */
function unescapeBytes(text: string): string {
	return text.replace(/\\\\|(?:\\x[\da-f]{2})+/g, (escaped) =>
		escaped === '\\\\' ? '\\' : Buffer.from(escaped.replaceAll('\\x', ''), 'hex').toString(),
	);
}
