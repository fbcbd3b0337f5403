import {renderToString} from 'ink';
import type {ReactElement} from 'react';
import {ThemeContext} from './lines.tsx';
import type {Theme} from './theme.ts';

/** A React tree as text, as tall as it needs to be. */
export function printTree(element: ReactElement, theme: Theme, columns: number): string {
	return renderToString(<ThemeContext value={theme}>{element}</ThemeContext>, {columns});
}
