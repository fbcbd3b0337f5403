// Which records must be tracked together. One session's may lie in several files, and some of them
// name no session, or one that only serves it.
import {greatest} from '../store/numbers.ts';
import {minute} from '../text/duration.ts';
import type {Sender, TelemetryRecord} from './records.ts';

/** Codex opens the conversation for a title at most this long after the prompt that it is for. */
export const titleCallWithin = minute;

export const hostAndProjectOf = ({host, project}: Sender): string =>
	JSON.stringify([host, project]);

export const isSpan = ({step: {type}}: TelemetryRecord): boolean =>
	type === 'stop' || type === 'turn-end' || type === 'folder';

export class RecordSorter {
	/** When each program was first seen to send a span. */
	readonly firstSpans = new Map<string, number>();
	/** The latest prompt, and the latest conversation that may make a title, in each place. */
	readonly #latest = new Map<string, TelemetryRecord>();

	/** Records that have a key in common belong together. */
	keysOf(record: TelemetryRecord): string[] {
		const {at, sender, step, key} = record;
		if (isSpan(record) && !this.firstSpans.has(sender.program))
			this.firstSpans.set(sender.program, at);
		const namesTrace =
			step.type === 'folder' || (step.type === 'prompt' && sender.namesFolderInSpan && key);
		const keys = [
			sender.session,
			step.type === 'spawn' ? step.child : undefined,
			namesTrace && (!sender.project || !sender.session) ? `trace ${key}` : undefined,
			this.#partnerInTitleCall(record),
		];
		return keys.filter((each) => each !== undefined);
	}

	/** Either of a prompt and its title call may arrive first. */
	#partnerInTitleCall(record: TelemetryRecord): string | undefined {
		const {at, sender, step} = record;
		const isPrompt = step.type === 'prompt' && sender.opensTitleCalls && !sender.isHeadless;
		if (!isPrompt && !(step.type === 'opened' && step.mayBeTitleCall)) return undefined;
		const place = hostAndProjectOf(sender);
		this.#latest.set(`${step.type} ${place}`, record);
		const other = this.#latest.get(`${isPrompt ? 'opened' : 'prompt'} ${place}`);
		const gap = other ? (isPrompt ? other.at - at : at - other.at) : -1;
		return gap >= 0 && gap < titleCallWithin ? other?.sender.session : undefined;
	}
}

/** The records from the last prompt before that time on, and those that say who is who. */
export function turnsFrom(time: number, records: readonly TelemetryRecord[]): TelemetryRecord[] {
	const spawned = new Set(records.map(({step}) => step.type === 'spawn' && step.child));
	const isOwnPrompt = ({step, sender}: TelemetryRecord): boolean =>
		step.type === 'prompt' && !sender.subagent && !spawned.has(sender.session ?? '');
	const first = greatest(
		records.map((each) => (each.at < time && isOwnPrompt(each) ? each.at : undefined)),
	);
	const kept = records.filter(({at}) => at >= first);
	const heard = new Set(kept.map(({sender}) => sender.session));
	const isStillNeeded = ({at, step}: TelemetryRecord): boolean =>
		at < first && step.type === 'spawn' && heard.has(step.child);
	return [...records.filter(isStillNeeded), ...kept];
}
