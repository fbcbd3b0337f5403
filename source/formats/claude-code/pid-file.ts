// sessions/<pid>.json: what a running Claude Code says that it is doing.
import validator from '../../../schemas/claude-code.schema.json?validator';
import {digest, noDigest} from '../../store/digest.ts';
import {UserError} from '../../text/user-error.ts';
import type {DocumentKind} from '../format.ts';
import type {ProcessState, Step} from '../sessions/steps.ts';
import {explain, type Optional, parseJsonDocument, textOf} from '../shared/validation.ts';

type PidFile = {readonly pid: number; readonly sessionId: string} & Optional<{
	cwd: string;
	status: string;
	waitingFor: string;
	updatedAt: number;
	statusUpdatedAt: number;
}>;

const validPidFile = validator<PidFile>('pidFile');

export const pidFile: DocumentKind<Step> = {
	shape: 'document',
	accumulates: true,
	recognises: (head) =>
		head.startsWith('{') && /"pid"\s*:/.test(head) && /"sessionId"\s*:/.test(head),
	parse(text, sink, disk) {
		const file = parseJsonDocument(text);
		if (!validPidFile(file)) throw new UserError(explain(validPidFile, file));
		const {pid, sessionId: session} = file;
		const status = statusOf(file);
		const at = Math.floor(
			file.statusUpdatedAt ?? file.updatedAt ?? disk.modifiedAt(sink.file.path) ?? Date.now(),
		);
		sink.add({
			at,
			file: sink.file,
			line: 0,
			thread: {family: 'claude', session, folder: textOf(file.cwd)},
			id: digest(`${pid} ${session} ${status} ${at}`),
			action: {type: 'process', pid, status},
		});
	},
	epitaph(last, now, fileExists, disk) {
		const {action} = last;
		if (action.type !== 'process' || action.status === 'gone') return undefined;
		if (fileExists && disk.isRunning(action.pid)) return undefined;
		const at = Math.max(now, last.at);
		return {...last, at, id: noDigest, action: {...action, status: 'gone'}};
	},
};

function statusOf({status, waitingFor}: PidFile): ProcessState['status'] {
	if (status === 'waiting') return /input|dialog/i.test(waitingFor ?? '') ? 'input' : 'permission';
	// `shell` is a finished turn that has left a command running in the background.
	if (status === 'idle' || status === 'shell') return 'idle';
	return status === 'busy' ? status : 'unknown';
}
