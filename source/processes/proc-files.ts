// Processes on Linux, from /proc.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {lazy} from '../store/memoized.ts';
import {statOf} from '../system/stat.ts';
import {second} from '../text/duration.ts';
import {codeOf} from '../text/user-error.ts';
import {
	type LockHolders,
	NoAnswer,
	type Process,
	type ProcessSystem,
	type ProcessTable,
} from './process-table.ts';

/** Linux fixes this for all that it tells programs, whatever the kernel's own rate. */
const ticksPerSecond = 100;
const buffer = Buffer.allocUnsafe(1024);

export const procFiles: ProcessSystem = {
	readTable: async () => tableSince(bootTime()),
	isAlive({pid, startTicks}) {
		try {
			return processAt(pid, 0)?.startTicks === startTicks;
		} catch {
			return true;
		}
	},
};

function tableSince(bootedAt: number): ProcessTable {
	const get = (pid: number): Process | undefined => processAt(pid, bootedAt);
	const entries = (): string[] => ifVisible(() => fs.readdirSync('/proc')) ?? [];
	const byPid = async <Value>(
		pids: readonly number[],
		read: (folder: string) => Value,
	): Promise<Map<number, Value>> =>
		new Map(
			pids.flatMap((pid) => {
				const value = ifVisible(() => read(`/proc/${pid}`));
				return value === undefined ? [] : [[pid, value]];
			}),
		);
	return {
		get,
		all: lazy(() =>
			entries().flatMap((entry) => (/^\d+$/.test(entry) && get(Number(entry))) || []),
		),
		commandLines: (pids) =>
			byPid(pids, (folder) => fs.readFileSync(`${folder}/cmdline`, 'utf8').split('\0')),
		folders: (pids) =>
			byPid(pids, (folder) => fs.readlinkSync(`${folder}/cwd`).replace(/ \(deleted\)$/, '')),
		lockHolders: async (folder, names) => lockHoldersIn(folder, names),
	};
}

/**
 * WSL 2's uptime stands still while Windows sleeps, so the boot seems ever later, and a process may
 * seem younger than its own session. /proc keeps the date on which it was mounted, when process 1
 * began. Counting from there a process may seem too old, which closes no session.
 */
function bootTime(): number {
	const implied = Date.now() - os.uptime() * second;
	if (!/microsoft/i.test(os.release())) return implied;
	const mountedAt = statOf('/proc')?.ctimeMs ?? Infinity;
	return Math.min(implied, mountedAt - (processAt(1, 0)?.startedAt ?? 0));
}

/** Nothing for a process that has ended or is another user's. Any other failure proves nothing. */
function ifVisible<Value>(read: () => Value): Value | undefined {
	try {
		return read();
	} catch (error) {
		const code = codeOf(error) ?? 'error';
		if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(code)) return undefined;
		throw new NoAnswer(`/proc cannot be read (${code})`);
	}
}

function processAt(pid: number, bootedAt: number): Process | undefined {
	return parseStat(ifVisible(() => readStat(pid)) ?? '', bootedAt);
}

function readStat(pid: number): string {
	const descriptor = fs.openSync(`/proc/${pid}/stat`, 'r');
	try {
		return buffer.toString('utf8', 0, fs.readSync(descriptor, buffer));
	} finally {
		fs.closeSync(descriptor);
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

/** NFS, 9P (a Windows drive under WSL), FUSE and SMB, as statfs(2) numbers them. */
const sharedFileSystems = [0x6969, 0x01021997, 0x65735546, 0xff534d42, 0xfe534d42];

/** A line of /proc/locks: `9: FLOCK  ADVISORY  WRITE <pid> <device>:<inode> 0 EOF` */
const heldLock = /^\d+: FLOCK +\w+ +\w+ +(\d+) \w+:\w+:(\d+) /gm;

/** A lock is known by its inode alone, since on Btrfs and overlays `stat` gives another device. */
function lockHoldersIn(folder: string, names: readonly string[]): LockHolders {
	const text = ifVisible(() => fs.readFileSync('/proc/locks', 'utf8'));
	const byInode = new Map(
		[...(text ?? '').matchAll(heldLock)].map(([, pid, inode]) => [inode, Number(pid)]),
	);
	const pids = new Map<string, number>();
	for (const name of names) {
		const inode = ifVisible(() => fs.statSync(path.join(folder, name), {bigint: true}).ino);
		const pid = byInode.get(String(inode));
		if (pid !== undefined) pids.set(name, pid);
	}
	return {pids, isComplete: text !== undefined && !isSharedWithOutside(folder)};
}

/** Linux gives this number to the process namespace of the machine itself. */
const outermostNamespace = 'pid:[4026531836]';

/** /proc shows no lock that is held on another machine, or outside crew-top's container. */
function isSharedWithOutside(folder: string): boolean {
	if (sharedFileSystems.includes(ifVisible(() => fs.statfsSync(folder).type) ?? 0)) return true;
	const isInContainer =
		ifVisible(() => fs.readlinkSync('/proc/self/ns/pid')) !== outermostNamespace;
	const isMountedIn = statOf(folder)?.dev !== statOf('/')?.dev;
	return isInContainer && isMountedIn;
}
