// Draws docs/demo.svg from the real screen: the built demo, paused in a pseudo-terminal.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';

const root = fileURLToPath(new URL('..', import.meta.url));
const [cols, rows] = [120, 39];
const cell = {width: 8.4, height: 17};
const margin = 12;
const background = '#14161b';
const foreground = '#d8dce4';
const palette = [background, '#f2707a', '#8ccf7e', '#e5c76b', '#67b0e8', '#c98be0', '#6cc7c7'];

async function captureScreen() {
	const home = fs.mkdtempSync(path.join(os.tmpdir(), 'crew-top-'));
	const emulator = new xterm.Terminal({cols, rows, allowProposedApi: true});
	const args = ['bin/crew-top.js', 'replay', 'fixtures/demo', '--at', '14:05'];
	const child = pty.spawn(process.execPath, args, {
		cols,
		rows,
		cwd: root,
		env: {HOME: home, TZ: 'UTC'},
	});
	child.onData((data) => emulator.write(data));
	child.onExit(() => fs.rmSync(home, {recursive: true}));
	const lastLine = () => emulator.buffer.active.getLine(rows - 1).translateToString();
	for (let waited = 0; !lastLine().includes('q quit'); waited += 50) {
		if (waited > 10_000) throw new Error('the screen never came; run npm run build first');
		await setTimeout(50);
	}
	const lines = Array.from({length: rows}, (_, row) => runsOf(emulator.buffer.active.getLine(row)));
	child.kill();
	return lines;
}

/** A line's cells, joined where they look alike. */
function runsOf(line) {
	const runs = [];
	for (let column = 0; column < cols; column++) {
		const each = line.getCell(column);
		const style = {
			colour: each.isFgPalette() ? palette[each.getFgColor()] : foreground,
			isBold: Boolean(each.isBold()),
			isDim: Boolean(each.isDim()),
			isInverse: Boolean(each.isInverse()),
		};
		const text = each.getChars() || ' ';
		const last = runs.at(-1);
		if (JSON.stringify(last?.style) === JSON.stringify(style)) last.text += text;
		else runs.push({column, text, style});
	}
	return runs;
}

function drawRun({column, text, style}, row) {
	const xOf = (offset) => (margin + (column + offset) * cell.width).toFixed(1);
	const top = margin + row * cell.height;
	const size = `width="${(text.length * cell.width).toFixed(1)}" height="${cell.height}"`;
	const badge = style.isInverse
		? `<rect x="${xOf(0)}" y="${top}" ${size} fill="${style.colour}"/>`
		: '';
	// Each character is placed by itself, since no two fonts agree on the width of a box or a block.
	const marks = [...text].flatMap((character, offset) =>
		character === ' ' ? [] : {character, offset},
	);
	if (marks.length === 0) return badge;
	const attributes = [
		`x="${marks.map(({offset}) => xOf(offset)).join(' ')}"`,
		`y="${top + 13}"`,
		`fill="${style.isInverse ? background : style.colour}"`,
		style.isBold && 'font-weight="bold"',
		style.isDim && 'opacity=".5"',
	];
	const escaped = marks.map(({character}) =>
		/[<>&]/.test(character) ? `&#${character.charCodeAt(0)};` : character,
	);
	return `${badge}<text ${attributes.filter(Boolean).join(' ')}>${escaped.join('')}</text>`;
}

const lines = await captureScreen();
const size = `${cols * cell.width + 2 * margin} ${rows * cell.height + 2 * margin}`;
const svg = [
	`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${size}" font-size="14" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace">`,
	`<rect width="100%" height="100%" rx="8" fill="${background}"/>`,
	...lines.map((runs, row) => runs.map((run) => drawRun(run, row)).join('')),
	'</svg>\n',
];
fs.writeFileSync(path.join(root, 'docs/demo.svg'), svg.join('\n'));
