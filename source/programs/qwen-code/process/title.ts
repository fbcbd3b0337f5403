// The pane's title is `Qwen - shop` or the session's name, after a mark while a turn is on.
import fs from 'node:fs';
import path from 'node:path';
import type {KnownSession} from '../../../processes/observer.ts';
import {isSameName} from '../../../processes/process-matching.ts';
import type {ProcessStatus} from '../../../tracking/process-report.ts';
import type {Registration} from './registry.ts';

const marks: Readonly<Record<string, ProcessStatus>> = {'◐': 'busy', '✳': 'permission'};

export const markedStatus = (title: string): ProcessStatus => marks[title.charAt(0)] ?? 'alive';

/** No mark means no turn only in a title that is the program's, and that would have had a mark. */
export function statusInTitle(
	title: string,
	{name, folder}: KnownSession,
	{version}: Registration,
	root: string,
): ProcessStatus {
	const marked = markedStatus(title);
	if (marked !== 'alive') return marked;
	const isOwn = title.startsWith('Qwen - ') || isSameName(title, name);
	const settingsFolders = folder ? [root, path.join(folder, '.qwen')] : [root];
	return isOwn && hasMarks(version) && !settingsFolders.some(hidesMarks) ? 'idle' : 'alive';
}

/** 0.24 is the earliest version that was seen to show them. */
function hasMarks(version: string): boolean {
	const [major = 0, minor = 0] = version.split('.').map(Number);
	return major > 0 || minor >= 24;
}

/** The settings may hold comments, so they are searched and not parsed. */
function hidesMarks(folder: string): boolean {
	try {
		const settings = fs.readFileSync(path.join(folder, 'settings.json'), 'utf8');
		return /"showStatusInTitle"\s*:\s*false|"hideWindowTitle"\s*:\s*true/.test(settings);
	} catch {
		return false;
	}
}
