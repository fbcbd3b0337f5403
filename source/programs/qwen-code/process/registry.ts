// sessions/<pid>.json in Qwen Code's root names the session that a terminal or an editor has open.
// It also holds a key for messaging that process, which is not kept.
import fs from 'node:fs';
import path from 'node:path';
import {countOf, parseFields} from '../../../parsing/fields.ts';
import {textOf} from '../../../parsing/validation.ts';
import {mayHaveWritten, type Process} from '../../../processes/process-table.ts';
import {lazy} from '../../../store/memoized.ts';
import {listNames, statOf} from '../../../system/stat.ts';

export type Registration = {
	readonly session: string;
	readonly pid: number;
	/** Its pid is one of this machine's, and not one inside a container. */
	readonly isLocal: boolean;
	readonly startTicks: string | undefined;
	readonly modifiedAt: number;
	readonly version: string;
};

/** A real one has under a thousand bytes. */
const largestFile = 64 * 1024;

const ownNamespace = lazy(() => statOf('/proc/self/ns/pid')?.ino);

/** Nothing if there is no such folder. A process with several sessions has a file for each. */
export function readRegistry(folder: string): Registration[] | undefined {
	return listNames(folder)
		?.filter((name) => /^\d+(-[\da-f]{8})?\.json$/.test(name))
		.flatMap((name) => readRegistration(path.join(folder, name)) ?? []);
}

export function isWriterOf(entry: Registration, process: Process): boolean {
	if (!entry.isLocal || entry.pid !== process.pid) return false;
	const [stated, actual] = [entry.startTicks, process.startTicks];
	return stated && actual ? stated === actual : mayHaveWritten(process, entry);
}

function readRegistration(file: string): Registration | undefined {
	const stats = statOf(file);
	if (!stats?.isFile() || stats.size > largestFile) return undefined;
	try {
		const fields = parseFields(fs.readFileSync(file, 'utf8'));
		const [session, pid] = [textOf(fields.sessionId), countOf(fields.pid)];
		if (!session || !pid) return undefined;
		return {
			session,
			pid,
			isLocal: !fields.pidNs || fields.pidNs === ownNamespace(),
			// On Linux this is `<id of the boot>:<ticks since the boot>`.
			startTicks: textOf(fields.procStart)?.split(':')[1],
			modifiedAt: stats.mtimeMs,
			version: textOf(fields.qwenVersion) ?? '',
		};
	} catch {
		return undefined;
	}
}
