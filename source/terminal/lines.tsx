import {Box, Transform} from 'ink';
import {createContext, type ReactElement, useContext} from 'react';
import {clip, type Line, widthOf} from './styled-text.ts';
import {paint, type Theme} from './theme.ts';

export const ThemeContext = createContext<Theme>({styles: 'none', ascii: false});

type Props = {readonly lines: readonly Line[]; readonly width: number};

/**
 * Lines of text, cut to a width. Use it in place of Ink's <Text>: Ink 6 keeps every distinct
 * <Text> in a cache for ever, which is 400 MB over 20,000 frames. Here it lays out a constant
 * placeholder, and the lines replace that as it is drawn.
 */
export function Lines({lines, width}: Props): ReactElement | null {
	const theme = useContext(ThemeContext);
	if (lines.length === 0 || width < 1) return null;
	const clipped = lines.map((each) => clip(each, width));
	return (
		<Box flexShrink={0} width={Math.max(1, ...clipped.map(widthOf))}>
			<Transform transform={(_, index) => paint(clipped[index] ?? [], theme)}>
				{lines.map(() => '.').join('\n')}
			</Transform>
		</Box>
	);
}
