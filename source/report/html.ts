// One self-contained page. It has no script, and its policy forbids every request.
import type {Block, Column, Report, Table} from './document.ts';
import {escaped} from './html-text.ts';
import {drawPicture} from './picture.ts';
import {style} from './style.ts';

export function toHtml({title, opening, sections}: Report): string {
	const lines = [
		'<!doctype html>',
		'<html lang="en">',
		'<meta charset="utf-8">',
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
		'<meta name="viewport" content="width=device-width, initial-scale=1">',
		element('title', title),
		`<style>${style}</style>`,
		'<header>',
		element('h1', title),
		...opening.map(blockHtml),
		'</header>',
		'<main>',
		...sections.flatMap(({heading, blocks}) => [
			'<section>',
			element('h2', heading),
			...blocks.map(blockHtml),
			'</section>',
		]),
		'</main>',
		'</html>',
	];
	return `${lines.join('\n')}\n`;
}

const classOf = (name: string | undefined): string => (name ? ` class="${name}"` : '');

function element(tag: string, text: string, className?: string): string {
	return `<${tag}${classOf(className)}>${escaped(text)}</${tag}>`;
}

function blockHtml(block: Block): string {
	switch (block.type) {
		case 'paragraph':
			return element('p', block.text);
		case 'footnote':
			return element('p', block.text, 'remark');
		case 'subheading':
			return element('h3', block.text);
		case 'points': {
			const items = block.points.map(
				({lead, rest, tone}) =>
					`<li${classOf(tone)}>${element('strong', lead)} ${escaped(rest)}</li>`,
			);
			return ['<ul>', ...items, '</ul>'].join('\n');
		}
		case 'figures': {
			const tiles = block.figures.map(({label, value}) => {
				const figure = element('dd', value ?? 'not recorded', value ? undefined : 'unrecorded');
				return `<div>${element('dt', label)}${figure}</div>`;
			});
			return ['<dl>', ...tiles, '</dl>'].join('\n');
		}
		case 'table':
			return tableHtml(block);
		case 'picture':
			return drawPicture(block.picture);
	}
}

function tableHtml({columns, rows}: Table): string {
	const kindOf = (column: Column | undefined): string | undefined =>
		column?.isProse ? 'prose' : column?.align;
	const row = (tag: string, cells: readonly string[]): string =>
		`<tr>${cells.map((cell, index) => element(tag, cell, kindOf(columns[index]))).join('')}</tr>`;
	const headings = columns.map(({heading}) => heading);
	return [
		'<div class="wide"><table>',
		`<thead>${row('th', headings)}</thead>`,
		...rows.map((cells) => row('td', cells)),
		'</table></div>',
	].join('\n');
}
