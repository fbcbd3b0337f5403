// The second half of the state machine: the state that follows from an agent's run state.
// Time changes a state with no event, so each rule forecasts what happens if nothing else does.
import {startOfTime} from '../../timeline/vocabulary.ts';
import {
	type Forecast,
	finishedRun,
	hold,
	openRun,
	type RunEnd,
	stall,
	stoppedRun,
	yourTurn,
} from './forecast.ts';
import {awaitsAnswer, expectedEnd, type RunState} from './run-state.ts';
import {waitsForAgents} from './turn.ts';
import {
	dialogWait,
	endingWait,
	guessedWait,
	hasEndedWaiting,
	isAsking,
	mayAwaitPermission,
	questionWait,
	reportedWait,
	statedWait,
} from './waits.ts';

type Rule = {
	/** Only documents the rule. */
	readonly description: string;
	applies(state: RunState): boolean;
	forecast(state: RunState, at: number): Forecast;
};

const isInTurn = (s: RunState): boolean => expectedEnd(s) === undefined;

/** Waiting for sub-agents is no stall. Where none of them is seen, it may go on for any time. */
function stallInTurn(s: RunState): Forecast['stall'] {
	const waiting = s.turn.calls.find(waitsForAgents);
	if (!waiting) return stall(s, startOfTime);
	return s.subagentsEnd.at > waiting.row.at ? stall(s, s.subagentsEnd.at) : undefined;
}

/** A report that is older than the latest line speaks of the turn before. */
const reportsFailure = ({process, last}: RunState): boolean =>
	process?.status === 'failed' && process.since >= last.at;

/**
 * The first rule that applies decides. A process that is gone, waits or is busy decides by itself.
 * One that is idle only ends the turn (see `expectedEnd`), and leaves the rest to the log.
 */
const rules: readonly Rule[] = [
	{
		description: 'closed',
		applies: (s) => s.isClosed,
		forecast: (s, at) => ({run: stoppedRun(s, at)}),
	},
	{
		description: 'said by its harness to wait',
		applies: (s) => s.stated?.wait !== undefined,
		forecast: (s) => ({run: openRun(s), wait: statedWait(s), pausesStallClock: true}),
	},
	{
		description: 'expected by its harness to end',
		applies: (s) => s.stated?.end !== undefined,
		forecast: (s) => ({run: s.stated?.end as RunEnd}),
	},
	{
		description: 'at a prompt',
		applies: (s) => awaitsAnswer(s.process) || s.waitSharedWith !== undefined,
		forecast: (s) => ({run: openRun(s), wait: reportedWait(s), pausesStallClock: true}),
	},
	{
		description: 'perhaps at its session’s prompt',
		applies: (s) => awaitsAnswer(s.enclosingProcess) && !s.process && s.turn.calls.length > 0,
		forecast: (s) => ({run: openRun(s), pausesStallClock: true}),
	},
	{
		description: 'busy',
		applies: (s) => s.process?.status === 'busy',
		forecast: (s) => ({
			run: openRun(s),
			stall: isInTurn(s) ? stallInTurn(s) : stall(s, s.subagentsEnd.at),
		}),
	},
	{
		description: 'at a dialog that its log records',
		applies: (s) => isInTurn(s) && s.turn.dialogs.current !== undefined,
		forecast: (s) => ({run: openRun(s), wait: dialogWait(s), pausesStallClock: true}),
	},
	{
		description: 'asking',
		applies: (s) => isAsking(s) && (isInTurn(s) || (s.isDrivenByPerson && !s.turn.isStopped)),
		forecast: (s) => ({
			run: isInTurn(s) ? openRun(s) : finishedRun(s),
			wait: questionWait(s),
			pausesStallClock: true,
		}),
	},
	{
		description: 'in a call that may await permission',
		applies: (s) => isInTurn(s) && mayAwaitPermission(s),
		forecast: (s) => ({run: openRun(s), wait: guessedWait(s)}),
	},
	{
		description: 'in a turn',
		applies: isInTurn,
		forecast: (s) => ({run: openRun(s), stall: stallInTurn(s)}),
	},
	{
		description: 'held',
		applies: (s) => s.turn.outcome?.ending === 'held',
		forecast: (s) => ({run: finishedRun(s), hold: hold(s)}),
	},
	{
		description: 'finished, with no person to tell',
		applies: (s) => !s.isDrivenByPerson,
		forecast: (s) => ({run: finishedRun(s)}),
	},
	{
		description: 'stopped at a failure, a limit or a plan',
		applies: (s) => hasEndedWaiting(s) || reportsFailure(s),
		forecast: (s) => ({run: finishedRun(s), wait: endingWait(s)}),
	},
	{
		description: 'silent, in a log that does not tell why',
		applies: (s) => Boolean(s.hidesTurnEnds) && s.turn.phase !== 'over',
		forecast: (s) => ({run: finishedRun(s)}),
	},
	{
		description: 'finished',
		applies: () => true,
		forecast(s) {
			const run = finishedRun(s);
			return {run, yourTurn: yourTurn(s, run)};
		},
	},
];

export function ruleFor(state: RunState): Rule {
	return rules.find((rule) => rule.applies(state)) as Rule;
}
