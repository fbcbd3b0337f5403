// The keys that leave the screen for an agent's tmux pane. Panes are a thing of the present, so
// these act on the present whatever time is in view.
import type {Dismissals} from '../../alerts/dismissals.ts';
import {type Snapshot, takeSnapshot} from '../../crew/snapshot.ts';
import {
	type Destination,
	destinationOf,
	listNeeds,
	reachableFirst,
} from '../../jump/destination.ts';
import {jump} from '../../jump/jump.ts';
import {closePopup} from '../../jump/tmux-client.ts';
import type {Frame} from '../frame.ts';
import type {Scene} from '../scene.ts';
import type {Changes, State} from '../state.ts';

/** Applied to the state as it is once tmux has answered. */
export type Update = (state: State) => Changes;

export class Jumper {
	readonly #dismissals: Dismissals;
	/** The alarms that `toNext` has led to since it last went round. */
	readonly #round = new Set<string>();

	constructor(dismissals: Dismissals) {
		this.#dismissals = dismissals;
	}

	async toSelected({scene, target}: Frame): Promise<Update> {
		if (!target?.agent) return () => ({message: 'This row has no agent'});
		const present = presentOf(scene);
		const destination = destinationOf(present, target.agent);
		return this.#go(target.pane ? {...destination, panes: [target.pane]} : destination, present);
	}

	async toNext({scene}: Frame): Promise<Update> {
		const present = presentOf(scene);
		const needs = reachableFirst(listNeeds(present, this.#dismissals.has));
		if (needs.every(({alarm}) => this.#round.has(alarm))) this.#round.clear();
		const destination = needs.find(({alarm}) => !this.#round.has(alarm));
		if (!destination) return () => ({message: 'Nobody needs you'});
		this.#round.add(destination.alarm);
		const update = await this.#go(destination, present);
		return (state) =>
			update({...state, cursors: {...state.cursors, agents: {key: destination.agent, index: 0}}});
	}

	async #go(destination: Destination, present: Snapshot): Promise<Update> {
		const {agent, name} = destination;
		const outcome = await jump(destination, present, this.#dismissals);
		// A popup would go on covering the pane.
		if (outcome.type === 'arrived' && !process.env.TMUX_PANE) await closePopup();
		return (state) => {
			const overlays = state.overlays.filter(({id}) => id !== 'jump');
			const cursors = {...state.cursors, jump: undefined};
			return outcome.type === 'arrived'
				? {overlays, cursors, message: `Went to ${name} in ${outcome.pane.address}`}
				: {overlays: [...overlays, {id: 'jump', agent, name, outcome}], cursors};
		};
	}
}

function presentOf({world: {crew}, lens}: Scene): Snapshot {
	return takeSnapshot(crew, {...lens.view, at: crew.present(Date.now())});
}
