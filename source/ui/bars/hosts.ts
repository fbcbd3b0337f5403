import {describeState, describeStatus} from '../../crew/query/host-status.ts';
import type {Line} from '../../terminal/styled-text.ts';
import {dim, line, span, widthOf} from '../../terminal/styled-text.ts';
import {listSome, phrase} from '../../text/words.ts';
import type {ScreenModel} from '../screen-model.ts';

/** One line for the hosts that are not connected, if there are any. `S` tells the rest. */
export function hostLines({crew, size, mode}: ScreenModel): Line[] {
	const lost = crew.hosts.filter(({state}) => state === 'unreachable');
	const connecting = crew.hosts.filter(({state}) => state === 'connecting').map(({name}) => name);
	const [first] = lost;
	if (!first)
		return connecting.length > 0
			? [line(' ', dim(`Connecting to ${listSome(connecting, 3)}`))]
			: [];

	const {name, failure} = first;
	const names = listSome(
		lost.map((host) => host.name),
		3,
	);
	// The fullest that fits.
	const texts =
		lost.length > 1
			? [`${names} unreachable`, `${lost.length} hosts unreachable`]
			: [
					`${name} ${describeStatus(first)}`,
					`${name} ${describeState(first)}: ${phrase([failure?.cause, failure?.wayOut], '; ')}`,
					`${name} ${describeState(first)}: ${failure?.cause}`,
					`${name}: ${failure?.cause}`,
					`${name} unreachable`,
				];
	const hint = mode !== 'still' && dim(' (S)');
	const lines = texts.map((text) => line(' ', span(text, 'warn'), hint));
	return [lines.find((each) => widthOf(each) <= size.width) ?? (lines.at(-1) as Line)];
}
