import {type Dispatch, useEffect, useRef} from 'react';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {describeAlarm} from '../../crew/incidents/describe.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {destinationOf, Round} from '../../jump/destination.ts';
import {jump} from '../../jump/jump.ts';
import {closePopup} from '../../jump/tmux-client.ts';
import type {Screen} from '../../terminal/screen.ts';
import {causeOf} from '../../text/user-error.ts';
import type {Action} from '../reducer.ts';
import type {Scene} from '../scene.ts';
import type {Effect} from '../state.ts';

type Outside = {
	readonly scene: Scene;
	readonly screen: Screen;
	readonly dismissals: Dismissals;
	readonly dispatch: Dispatch<Action>;
	readonly refresh: () => void;
};

/** Carries out each of the reducer's effects once. */
export function useSideEffects(effects: readonly Effect[], outside: Outside): void {
	const memory = useRef({done: 0, round: new Round(), jumping: Promise.resolve()}).current;
	useEffect(() => {
		const finish = (action: Action): void => {
			outside.dispatch(action);
			outside.refresh();
		};
		for (const effect of effects.slice(memory.done)) {
			if (effect.type === 'quit') process.exit(0);
			else if (effect.type === 'suspend') outside.screen.suspend();
			else if (effect.type === 'dismiss') {
				finish({type: 'message', message: dismiss(effect, outside)});
			} else {
				// The screen does not wait for tmux. Jumps go one at a time, so that the last key decides.
				memory.jumping = memory.jumping
					.then(() => jumpFor(effect, memory.round, outside))
					.then(finish);
			}
		}
		memory.done = effects.length;
	});
}

/** Dismisses the row's first alarm that is not yet dismissed; when all are, restores them. */
function dismiss({alarms, at}: Effect & {type: 'dismiss'}, {scene, dismissals}: Outside): string {
	const alarm = alarms.find(({fact}) => !dismissals.has(fact, at)) ?? alarms[0];
	if (!alarm) return 'This row has no alarm to dismiss';
	const restores = dismissals.has(alarm.fact, at);
	try {
		for (const {fact} of restores ? alarms : [alarm])
			dismissals.set(fact, restores ? undefined : at);
	} catch (error) {
		return `On this screen only; cannot write ${dismissals.trouble ?? `the dismissal: ${causeOf(error)}`}`;
	}
	return `${restores ? 'Restored' : 'Dismissed'}: ${describeAlarm(alarm, at, scene.snapshot.nameOf)}`;
}

/** Panes are a thing of the present, so a jump acts on the present whatever time is in view. */
async function jumpFor(
	effect: Effect & {type: 'jump' | 'jumpToNext'},
	round: Round,
	{scene: {world, query}, dismissals}: Outside,
): Promise<Action> {
	const present = takeSnapshot(world.crew, {...query.view, at: world.crew.present(Date.now())});
	const isNext = effect.type === 'jumpToNext';
	const found = isNext ? round.next(present, dismissals.has) : destinationOf(present, effect.agent);
	if (!found) return {type: 'message', message: 'Nobody needs you'};
	const {agent, name} = found;
	const destination = !isNext && effect.pane ? {...found, panes: [effect.pane]} : found;
	const outcome = await jump(destination, present, dismissals);
	// A popup would go on covering the pane.
	if (outcome.type === 'arrived' && !process.env.TMUX_PANE) await closePopup();
	return {type: 'jumped', agent, name, outcome, selects: isNext};
}
