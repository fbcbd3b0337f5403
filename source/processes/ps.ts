// Processes where there is no /proc, as on macOS: one `ps` for all, and one `lsof` for folders.
import {runProgram} from '../system/run-program.ts';
import {second} from '../text/duration.ts';
import {codeOf} from '../text/user-error.ts';
import {nodeName, scriptIn} from './node-script.ts';
import type {Process, ProcessSystem} from './process-table.ts';

const timeLimit = 2 * second;
/** `ucomm` is the program's name. On macOS `comm` would be its first argument. */
const columns = ['pid', 'ppid', 'state', 'tty', 'lstart', 'ucomm'];

export const ps: ProcessSystem = {
	async readTable() {
		const args = ['-A', ...columns.flatMap((column) => ['-o', `${column}=`])];
		const {output} = await runProgram('ps', args, timeLimit, {LC_ALL: 'C', TZ: 'UTC'});
		const all = parsePs(output);
		if (all.length === 0) return undefined;
		const byPid = new Map(all.map((each) => [each.pid, each]));
		return {
			get: (pid) => byPid.get(pid),
			named: (name) => withFolders(all.filter((each) => name.test(each.name))),
			async runningScript(name) {
				const nodes = all.filter((each) => nodeName.test(each.name));
				const scripts = await scriptsOf(nodes);
				return withFolders(nodes.filter(({pid}) => name.test(scripts.get(pid) ?? '')));
			},
		};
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

/** `ps` joins the arguments with spaces, so a script whose path holds one is not recognised. */
async function scriptsOf(processes: readonly Process[]): Promise<Map<number, string>> {
	if (processes.length === 0) return new Map();
	const args = ['-ww', '-o', 'pid=', '-o', 'args=', '-p', processes.map(({pid}) => pid).join(',')];
	const {output} = await runProgram('ps', args, timeLimit, {LC_ALL: 'C'});
	const lines = output.split('\n').map((line) => line.trim().split(/\s+/));
	return new Map(lines.map(([pid, ...words]) => [Number(pid), scriptIn(words)]));
}

async function withFolders(processes: Process[]): Promise<Process[]> {
	if (processes.length === 0) return [];
	const pids = processes.map(({pid}) => pid).join(',');
	// It exits with 1 if one of them has ended meanwhile, and still lists the rest.
	const args = ['-a', '-n', '-P', '-d', 'cwd', '-F', 'pn', '-p', pids];
	const folders = parseLsof((await runProgram('lsof', args, timeLimit, {LC_ALL: 'C'})).output);
	return processes.map((each) => ({...each, folder: folders.get(each.pid)}));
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

/** Each process's working folder, by pid. */
export function parseLsof(output: string): Map<number, string> {
	const folders = new Map<number, string>();
	let pid = 0;
	for (const line of output.split('\n')) {
		if (line.startsWith('p')) pid = Number(line.slice(1));
		else if (line.startsWith('n/')) folders.set(pid, unescapeBytes(line.slice(1)));
	}
	return folders;
}

/** In the C locale lsof writes each byte beyond ASCII as `\xNN`, and doubles a backslash. */
function unescapeBytes(text: string): string {
	return text.replace(/\\\\|(?:\\x[\da-f]{2})+/g, (escaped) =>
		escaped === '\\\\' ? '\\' : Buffer.from(escaped.replaceAll('\\x', ''), 'hex').toString(),
	);
}
