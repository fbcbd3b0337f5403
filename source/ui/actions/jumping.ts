import type {JumpOutcome} from '../../jump/jump.ts';
import type {Changes, State} from '../state.ts';

export type Jumped = {
	readonly type: 'jumped';
	readonly agent: string;
	readonly name: string;
	readonly outcome: JumpOutcome;
	/** crew-top chose the agent, so the cursor follows. */
	readonly selects: boolean;
};

/** Says where tmux went, or opens an overlay that says why it did not. */
export function afterJump(state: State, {agent, name, outcome, selects}: Jumped): Changes {
	const overlays = state.overlays.filter(({id}) => id !== 'jump');
	const cursors = {
		...state.cursors,
		jump: undefined,
		...(selects && {agents: {key: agent, index: 0}}),
	};
	return outcome.type === 'arrived'
		? {overlays, cursors, message: `Went to ${name} in ${outcome.pane.address}`}
		: {overlays: [...overlays, {id: 'jump', agent, name, outcome}], cursors};
}
