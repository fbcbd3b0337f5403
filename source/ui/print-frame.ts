import {paint, themeFor} from './draw/theme.ts';
import {Frame} from './frame.ts';
import {type Changes, initialState, type World} from './state.ts';

/** One frame as text, as tall as its panes need. */
export function printFrame(
	world: Pick<World, 'crew' | 'notices' | 'isDismissed' | 'showsProjects'>,
	choices: Changes,
	width: number,
	ascii: boolean,
): string {
	const size = {width, height: Infinity};
	const frame = new Frame(
		{...world, mode: 'still', clock: Date.now(), size, places: []},
		initialState('still', choices),
	);
	const theme = themeFor(ascii);
	return frame
		.lines()
		.map((line) => paint(line, theme))
		.join('\n');
}
