// Hands the events of coding agents' files, and their processes' reports, to their sessions.

import type {Action, Thread, TrackingEvent} from '../../tracking/events.ts';
import type {Source} from '../rows/source.ts';
import {SessionUnits} from './session-unit.ts';
import type {TranscriptUnit} from './transcript-unit.ts';

export class Transcripts extends SessionUnits<TranscriptUnit> {
	/** The ids of the sessions whose processes are there. */
	get openIds(): string[] {
		return [...this.all].flatMap(({isOpen, keys}) => (isOpen ? [...keys] : []));
	}

	/** Takes the rows that the source has not given yet. Returns the units that they went to. */
	take(source: Source): Set<TranscriptUnit> {
		const units = new Set<TranscriptUnit>();
		// A file that can be resumed is cached with one session, even if it tells of two.
		const ofFile = source.canResume ? [`file ${source.file.path}`] : [];
		const enter = (keys: readonly string[], isLog: boolean): TranscriptUnit => {
			const unit = this.unitOf([...keys, ...ofFile]);
			if (isLog) unit.addLog(source);
			units.add(unit);
			return unit;
		};
		if (source.checkpoint && !this.find(ofFile[0] as string)?.logs.has(source))
			enter(source.checkpoint.entry.tracked.keys, true);
		let last: {thread: Thread; unit: TranscriptUnit} | undefined;
		for (const event of source.takeRows() as TrackingEvent[]) {
			const {thread, action} = event;
			const link = linkIn(action);
			if (thread !== last?.thread || link || !last.unit.logs.has(source)) {
				const team = thread.teammate && `team ${thread.teammate.team}`;
				const keys = [thread.session, thread.subagent?.id ?? [], team ?? [], link ?? []].flat();
				// A name may come from a list of names, which holds those of sessions that are not read.
				last = {thread, unit: enter(keys, action.type !== 'name' || source.canResume)};
			}
			last.unit.add(source, event);
		}
		return units;
	}

	/** Forgets what has no file left. The names of a session stay, in case it is resumed. */
	prune(): void {
		for (const unit of [...this.all].filter(({logs}) => logs.size === 0)) {
			unit.forgetProcesses();
			unit.forget();
			if (unit.parts.size === 0) this.delete(unit);
		}
	}
}

/** The key of another session that this action makes a part of its own. */
function linkIn(action: Action): string | undefined {
	if (action.type === 'will-move') return action.to;
	const launch = action.type === 'result' ? action.launch : undefined;
	return launch?.kind === 'teammate' ? `team ${launch.team ?? ''}` : undefined;
}
