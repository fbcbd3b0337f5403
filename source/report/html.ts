// One self-contained page. It has no script, and its policy forbids every request.
import {drawChart} from './chart.ts';
import type {Block, Column, Figure, Point, Report, Section, Table} from './document.ts';
import {compact} from './document.ts';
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
		...sections.flatMap(sectionHtml),
		'</main>',
		'</html>',
	];
	return `${lines.join('\n')}\n`;
}

const classOf = (name: string | undefined): string => (name ? ` class="${name}"` : '');

function element(tag: string, text: string, className?: string): string {
	return `<${tag}${classOf(className)}>${escaped(text)}</${tag}>`;
}

function sectionHtml({heading, blocks, isFolded}: Section): string[] {
	const [title, body] = [element('h2', heading), blocks.map(blockHtml)];
	return isFolded
		? [`<details><summary>${title}</summary>`, ...body, '</details>']
		: ['<section>', title, ...body, '</section>'];
}

function blockHtml(block: Block): string {
	switch (block.type) {
		case 'paragraph':
			return element('p', block.text);
		case 'footnote':
			return element('p', block.text, 'remark');
		case 'subheading':
			return element('h3', block.text);
		case 'points':
			return ['<ul>', ...block.points.map(pointHtml), '</ul>'].join('\n');
		case 'figures':
			return ['<dl>', ...block.figures.map(figureHtml), '</dl>'].join('\n');
		case 'chart':
			return drawChart(block.chart);
		case 'table':
			return tableHtml(block);
		case 'picture':
			return drawPicture(block.picture);
	}
}

function pointHtml({lead, rest, tone, command}: Point): string {
	const code = command ? element('code', command.text) : '';
	return `<li${classOf(tone)}>${element('strong', lead)} ${escaped(rest)}${code}</li>`;
}

function figureHtml({label, value, detail, baseline, change}: Figure): string {
	const parts = compact([
		element('dt', label),
		element('dd', value, /\d/.test(value) ? 'amount' : 'words'),
		baseline && element('dd', change ? `${change}, from ${baseline}` : `against ${baseline}`),
		detail && element('dd', detail, 'remark'),
	]);
	return `<div>${parts.join('')}</div>`;
}

function tableHtml({columns, rows}: Table): string {
	const cellHtml = (tag: string, cell: string, column: Column | undefined): string =>
		tag === 'td' && cell && column?.isCode
			? `<td>${cell
					.split('\n')
					.map((line) => element('code', line))
					.join('')}</td>`
			: element(tag, cell, column?.isProse ? 'prose' : column?.align);
	const row = (tag: string, cells: readonly string[]): string =>
		`<tr>${cells.map((cell, index) => cellHtml(tag, cell, columns[index])).join('')}</tr>`;
	const headings = columns.map(({heading}) => heading);
	return [
		'<div class="wide"><table>',
		`<thead>${row('th', headings)}</thead>`,
		...rows.map((cells) => row('td', cells)),
		'</table></div>',
	].join('\n');
}
