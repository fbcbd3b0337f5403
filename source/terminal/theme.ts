// Lines as the terminal gets them. Only its own 16 colours are used, so that any theme works.
import chalk, {type ChalkInstance, type ForegroundColorName} from 'chalk';
import type {BoxProps} from 'ink';
import type {Line, Span, Tone} from './styled-text.ts';

export type Theme = {
	/** `mono` keeps bold, dim and inverse. */
	readonly styles: 'colour' | 'mono' | 'none';
	readonly ascii: boolean;
};

export function themeFor(ascii: boolean): Theme {
	if (!process.stdout.isTTY || process.env.TERM === 'dumb') return {styles: 'none', ascii};
	return {styles: process.env.NO_COLOR ? 'mono' : 'colour', ascii};
}

const colours: Readonly<Partial<Record<Tone, ForegroundColorName>>> = {
	good: 'green',
	warn: 'yellow',
	bad: 'red',
	ask: 'magenta',
	accent: 'cyan',
};

/** Each stand-in is as wide as its glyphs, so that it can be put in after layout. */
const standIns: Readonly<Record<string, string>> = {
	'+': '├└▅',
	'-': '─·▃',
	'|': '│┃‖',
	'=': '━▄',
	'~': '…',
	'#': '■█',
	'!': '▲',
	'*': '●◆▆',
	o: '○',
	'>': '▶▸→≠',
	'<': '←',
	'^': '↑',
	v: '↓▾',
	x: '×',
	':': '░',
	_: '▁',
	' ': '\u00A0',
	'.': '▂',
	'%': '▇',
};
const standInOf = new Map(
	Object.entries(standIns).flatMap(([plain, glyphs]) => [...glyphs].map((each) => [each, plain])),
);

// Ink colours borders through this same chalk, whose own guess is no colour wherever CI is set.
chalk.level = 1;

/** The props that give a Box its border. */
export function borderOf(tone: Tone, {styles, ascii}: Theme): BoxProps {
	const colour = styles === 'colour' ? colours[tone] : undefined;
	return {
		borderStyle: ascii ? 'classic' : 'round',
		borderDimColor: styles !== 'none' && tone === 'dim',
		...(colour && {borderColor: colour}),
	};
}

export function paint(spans: Line, {styles, ascii}: Theme): string {
	const painted = spans
		.map((each) => (styles === 'none' ? each.text : styleOf(each, styles)(each.text)))
		.join('');
	return ascii ? painted.replace(/\P{ASCII}/gu, (each) => standInOf.get(each) ?? each) : painted;
}

function styleOf({tone, weight}: Span, styles: Theme['styles']): ChalkInstance {
	if (tone === 'dim') return chalk.dim;
	const colour = styles === 'colour' ? colours[tone] : undefined;
	const style = colour ? chalk[colour] : chalk;
	if (weight === 'badge') return style.inverse.bold;
	return weight === 'bold' ? style.bold : style;
}
