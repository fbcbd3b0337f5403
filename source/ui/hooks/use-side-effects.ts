import {useRef} from 'react';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {describeAlarm} from '../../crew/incidents/describe.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import type {Hosts} from '../../hosts/hosts.ts';
import {destinationOf, JumpQueue, listTargets} from '../../jump/destination.ts';
import type {JumpSetup} from '../../jump/jump.ts';
import {isReachable, jump} from '../../jump/jump.ts';
import {closePopup} from '../../jump/tmux-client.ts';
import type {Screen} from '../../terminal/screen.ts';
import {causeOf} from '../../text/user-error.ts';
import {afterJump, type Jumped} from '../actions/jumping.ts';
import type {Effect} from '../actions/respond.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Changes} from '../state.ts';
import type {ModelHandle} from './use-screen-model.ts';

type Outside = Pick<ModelHandle, 'latest' | 'apply'> & {
	readonly screen: Screen;
	readonly dismissals: Dismissals;
	readonly jumpCommand: string | undefined;
	readonly hosts: Hosts;
	readonly refresh: () => void;
};

/** Returns the function that carries out what a key asks for outside the screen. */
export function useSideEffects(outside: Outside): (effect: Effect) => void {
	const {screen, dismissals, jumpCommand, hosts, latest, apply, refresh} = outside;
	const jumps = useRef({queue: new JumpQueue(), finished: Promise.resolve()}).current;
	const finish = (changes: Changes): void => {
		apply(changes);
		refresh();
	};
	return (effect) => {
		const {model} = latest();
		if (effect.type === 'quit') process.exit(0);
		else if (effect.type === 'suspend') screen.suspend();
		else if (effect.type === 'dismiss') finish({message: dismiss(effect, model, dismissals)});
		else {
			// The screen does not wait for tmux. Jumps go one at a time, so that the last key decides.
			jumps.finished = jumps.finished
				.then(() => jumpFor(effect, jumps.queue, model, {dismissals, hosts, command: jumpCommand}))
				.then((jumped) => finish(afterJump(latest().model, jumped)));
		}
	};
}

/** Dismisses the row's first alarm that is not yet dismissed; when all are, restores them. */
function dismiss(
	{alarms}: Effect & {type: 'dismiss'},
	{at, snapshot}: ScreenModel,
	dismissals: Dismissals,
): string {
	const alarm = alarms.find(({fact}) => !dismissals.has(fact, at)) ?? alarms[0];
	if (!alarm) return 'This row has no alarm to dismiss';
	const restores = dismissals.has(alarm.fact, at);
	try {
		for (const {fact} of restores ? alarms : [alarm])
			dismissals.set(fact, restores ? undefined : at);
	} catch (error) {
		return `On this screen only; cannot write ${dismissals.trouble ?? `the dismissal: ${causeOf(error)}`}`;
	}
	return `${restores ? 'Restored' : 'Dismissed'}: ${describeAlarm(alarm, at, snapshot.nameOf)}`;
}

/** Panes are a thing of the present, so a jump acts on the present whatever time is in view. */
async function jumpFor(
	effect: Effect & {type: 'jump' | 'jumpToNext'},
	queue: JumpQueue,
	{crew, query}: ScreenModel,
	setup: JumpSetup,
): Promise<Jumped | undefined> {
	const present = takeSnapshot(crew, {...query.view, at: crew.present(Date.now()), isPast: false});
	const isNext = effect.type === 'jumpToNext';
	const found = isNext
		? queue.next(listTargets(present, setup.dismissals.has), (need) => isReachable(need, setup))
		: destinationOf(present, effect.agent);
	if (!found) return undefined;
	const {agent, name} = found;
	const destination = !isNext && effect.pane ? {...found, panes: [effect.pane]} : found;
	const outcome = await jump(destination, present, setup);
	// A popup would go on covering the pane.
	if (outcome.type === 'arrived' && outcome.pane && !process.env.TMUX_PANE) await closePopup();
	return {agent, name, outcome, selects: isNext};
}
