// Processes on Linux, from /proc.
import fs from 'node:fs';
import os from 'node:os';
import {lazy} from '../store/collections.ts';
import {second} from '../text/duration.ts';
import {nodeName, scriptIn} from './node-script.ts';
import type {Process, ProcessSystem, ProcessTable} from './process-table.ts';

/** Linux fixes this for all that it tells programs, whatever the kernel's own rate. */
const ticksPerSecond = 100;
const buffer = Buffer.allocUnsafe(1024);

function tableSince(bootedAt: number): ProcessTable {
	const get = (pid: number): Process | undefined => parseStat(readStat(pid), bootedAt);
	const all = lazy(() =>
		fs.readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) && get(Number(entry))) || []),
	);
	const where = (test: (each: Process) => boolean): Process[] =>
		all()
			.filter(test)
			.map((each) => ({...each, folder: folderOf(each.pid)}));
	return {
		get,
		named: async (name) => where((each) => name.test(each.name)),
		runningScript: async (name) =>
			where((each) => nodeName.test(each.name) && name.test(scriptOf(each.pid))),
	};
}

export const procFiles: ProcessSystem = {
	readTable: async () => tableSince(Date.now() - os.uptime() * second),
	isAlive: ({pid, startTicks}) => parseStat(readStat(pid), 0)?.startTicks === startTicks,
};

function readStat(pid: number): string {
	let descriptor: number | undefined;
	try {
		descriptor = fs.openSync(`/proc/${pid}/stat`, 'r');
		return buffer.toString('utf8', 0, fs.readSync(descriptor, buffer));
	} catch {
		return '';
	} finally {
		if (descriptor !== undefined) fs.closeSync(descriptor);
	}
}

/** One process's `stat` file, as proc(5) describes it. */
export function parseStat(text: string, bootedAt: number): Process | undefined {
	// The name is in brackets, and may itself hold brackets and spaces.
	const nameEnd = text.lastIndexOf(')');
	const fields = text.slice(nameEnd + 2).split(' ', 20);
	const [state, parent, , , device] = fields;
	const startTicks = fields[19];
	if (startTicks === undefined || state === 'Z' || state === 'X') return undefined;
	return {
		pid: Number.parseInt(text, 10),
		parent: Number(parent),
		name: text.slice(text.indexOf('(') + 1, nameEnd),
		terminal: terminalOf(Number(device)),
		startedAt: bootedAt + (Number(startTicks) / ticksPerSecond) * second,
		startTicks,
	};
}

const pseudoTerminals = 136;

function terminalOf(device: number): string | undefined {
	if (device === 0) return undefined;
	const major = (device >>> 8) & 0xfff;
	const minor = (device & 0xff) | ((device >>> 20) << 8);
	return major === pseudoTerminals ? `/dev/pts/${minor}` : `/dev/char/${major}:${minor}`;
}

function scriptOf(pid: number): string {
	try {
		return scriptIn(fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'));
	} catch {
		return '';
	}
}

function folderOf(pid: number): string | undefined {
	try {
		return fs.readlinkSync(`/proc/${pid}/cwd`).replace(/ \(deleted\)$/, '');
	} catch {
		// It is another user's, or has just ended.
		return undefined;
	}
}
