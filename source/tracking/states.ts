// The second half of the state machine: the state that follows from an agent's situation.
// Time changes a state with no event, so each rule forecasts what happens if nothing else does.
import {always} from '../crew/facts.ts';
import {
	type Forecast,
	finishedRun,
	hold,
	openRun,
	stall,
	stoppedRun,
	yourTurn,
} from './forecast.ts';
import {expectedEnd, isPrompting, type Situation} from './situation.ts';
import {
	endingWait,
	guessedWait,
	hasEndedWaiting,
	isAsking,
	mayAwaitPermission,
	questionWait,
	reportedWait,
} from './waits.ts';

type Rule = {
	readonly state: string;
	applies(situation: Situation): boolean;
	forecast(situation: Situation, at: number): Forecast;
};

const isInTurn = (s: Situation): boolean => expectedEnd(s) === undefined;
const awaitsAgents = ({turn}: Situation): boolean =>
	turn.calls.some(({call}) => call.waitsFor === 'agents');

/** A report that is older than the latest line speaks of the turn before. */
const reportsFailure = ({process, last}: Situation): boolean =>
	process?.status === 'failed' && process.since >= last.at;

/** The first rule that applies decides. What the process says comes before what the log says. */
const rules: readonly Rule[] = [
	{
		state: 'closed',
		applies: (s) => s.isClosed,
		forecast: (s, at) => ({run: stoppedRun(s, at)}),
	},
	{
		state: 'at a prompt',
		applies: (s) => isPrompting(s.process) || s.promptSharedWith !== undefined,
		forecast: (s) => ({run: openRun(s), wait: reportedWait(s), isExcused: true}),
	},
	{
		state: 'perhaps at its session’s prompt',
		applies: (s) => isPrompting(s.enclosingProcess) && !s.process && s.turn.calls.length > 0,
		forecast: (s) => ({run: openRun(s), isExcused: true}),
	},
	{
		state: 'busy',
		applies: (s) => s.process?.status === 'busy',
		forecast: (s) => ({
			run: openRun(s),
			stall: awaitsAgents(s) ? undefined : stall(s, isInTurn(s) ? always : s.subagentsEnd.at),
		}),
	},
	{
		state: 'asking',
		applies: (s) => isAsking(s) && (isInTurn(s) || s.isDrivenByPerson),
		forecast: (s) => ({
			run: isInTurn(s) ? openRun(s) : finishedRun(s),
			wait: questionWait(s),
			isExcused: true,
		}),
	},
	{
		state: 'in a call that may await permission',
		applies: (s) => isInTurn(s) && mayAwaitPermission(s),
		forecast: (s) => ({run: openRun(s), wait: guessedWait(s)}),
	},
	{
		state: 'waiting for its sub-agents',
		applies: (s) => isInTurn(s) && awaitsAgents(s),
		forecast: (s) => ({run: openRun(s), isExcused: true}),
	},
	{
		state: 'in a turn',
		applies: isInTurn,
		forecast: (s) => ({run: openRun(s), stall: stall(s, always)}),
	},
	{
		state: 'held',
		applies: (s) => s.turn.outcome?.ending === 'held',
		forecast: (s) => ({run: finishedRun(s), hold: hold(s)}),
	},
	{
		state: 'finished, with no person to tell',
		applies: (s) => !s.isDrivenByPerson,
		forecast: (s) => ({run: finishedRun(s)}),
	},
	{
		state: 'stopped at a failure, a limit or a plan',
		applies: (s) => hasEndedWaiting(s) || reportsFailure(s),
		forecast: (s) => ({run: finishedRun(s), wait: endingWait(s)}),
	},
	{
		state: 'finished',
		applies: () => true,
		forecast(s) {
			const run = finishedRun(s);
			return {run, yourTurn: yourTurn(s, run)};
		},
	},
];

export function ruleFor(situation: Situation): Rule {
	return rules.find((rule) => rule.applies(situation)) as Rule;
}
