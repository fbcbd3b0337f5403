import {phrase} from '../text/words.ts';
import {isSwapped, type ModelUse} from './agent-history.ts';

/** `asked for opus-5, served sonnet-5` */
export function describeModel(model: ModelUse): string {
	const asked = phrase([model.requested, model.requestedEffort]);
	const served = phrase([model.served, model.servedEffort]);
	if (isSwapped(model)) return `asked for ${asked}, served ${served}`;
	return phrase([model.served ?? model.requested, model.servedEffort ?? model.requestedEffort]);
}
