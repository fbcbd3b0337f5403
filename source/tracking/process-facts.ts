// Applies what a running program reports to its session or sub-agent.
import {startOfTime} from '../crew/facts.ts';
import {minute} from '../text/duration.ts';
import type {Agent} from './agent.ts';
import type {Row} from './events.ts';
import type {ProcessReport} from './process-report.ts';
import type {SessionTree} from './session-tree.ts';
import {awaitsAnswer, isAlive, reportsWaits} from './situation.ts';

/** A process that was never seen to end is taken to have ended this long after its last line. */
const endsAfterLastLine = minute;

/** Returns the row at the time from which the report holds. */
export function applyReport(
	tree: SessionTree,
	agent: Agent,
	observed: Row,
	report: ProcessReport,
): Row {
	const {status, startedAt, panes} = report;
	const before = agent.process;
	const isUnseenEnd = status === 'gone' && !isAlive(before);
	const at = isUnseenEnd
		? Math.min(observed.at, agent.lastLineAt + endsAfterLastLine)
		: observed.at;
	const row = tree.beginChange(agent, {...observed, at});
	const isSame = status === before?.status && (report.since ?? before.since) === before.since;
	agent.history?.panes.set(row.at, status === 'gone' ? undefined : panes);
	if (isSame) return row;

	const since = Math.min(row.at, report.since ?? estimateStart(agent, row, report));
	const process = {status, since, isDated: report.since !== undefined, startedAt, row};
	// A report that says nothing of a turn cannot correct what the log implied before it.
	const correctsFrom = reportsWaits(process) ? since : row.at;
	for (const each of tree.runningIn(agent)) {
		tree.beginChange(each, row);
		each.waitSharedWith = undefined;
		each.machine.correctFrom(correctsFrom);
	}
	agent.process = process;
	agent.machine.correctFrom(correctsFrom);
	if (status === 'gone') tree.close(agent, row, 'process gone');
	else if (startedAt !== undefined && agent === tree.session && !isAlive(before)) {
		// What an earlier process left running died with it.
		tree.stopOlderThan(row, startedAt);
	}
	return row;
}

/** When a status began, for a program that does not say. */
function estimateStart({turn, process}: Agent, row: Row, {status}: ProcessReport): number {
	const lastSign = turn.lastProgress?.at ?? row.at;
	if (status !== 'permission' && status !== 'question') return isAlive(process) ? row.at : lastSign;
	// Every crew-top dates a prompt by its call, so that a dismissal on one screen holds on all.
	const call = turn.calls.length > 0 ? turn.firstInLineSince : lastSign;
	const lastChange = awaitsAnswer(process) ? row.at : (process?.since ?? startOfTime);
	return Math.max(call, isAlive(process) ? lastChange : startOfTime);
}
