import stringWidth from 'string-width';
import {greatest} from '../store/numbers.ts';
import {plainText} from '../text/plain.ts';
import {type Block, compact, type Figure, type Point, type Report, type Table} from './document.ts';
import {amount, table, text} from './table.ts';

export function toMarkdown({title, opening, sections}: Report): string {
	const blocks = [
		`# ${escaped(title)}`,
		...opening.map(blockText),
		...sections.flatMap(({heading, blocks}) => [
			`## ${escaped(heading)}`,
			...blocks.map(blockText),
		]),
	];
	return `${compact(blocks).join('\n\n')}\n`;
}

function blockText(block: Block): string | undefined {
	switch (block.type) {
		case 'paragraph':
		case 'footnote':
			return escaped(block.text).replace(/^[-+=]|(?<=^\d+)[.)](?= )/, '\\$&');
		case 'subheading':
			return `### ${escaped(block.text)}`;
		case 'points':
			return block.points.map(pointText).join('\n');
		case 'figures':
			return figuresText(block.figures, block.baselineName);
		case 'table':
			return tableText(block);
		case 'chart':
		case 'picture':
			return undefined;
	}
}

function pointText({lead, rest, command}: Point): string {
	const line = `- **${escaped(lead).trim()}** ${escaped(rest)}`.trimEnd();
	// Two spaces at the end of a line keep the line break.
	return command ? `${line}  \n  ${codeSpan(command.text)}` : line;
}

/** Only a run of backticks as long as the opening one ends a span. */
function codeSpan(code: string): string {
	const longestRun = greatest([0, ...(code.match(/`+/g) ?? []).map((run) => run.length)]);
	const fence = '`'.repeat(longestRun + 1);
	return fence + plainText(code) + fence;
}

function figuresText(figures: readonly Figure[], baselineName: string): string | undefined {
	const rows = table(figures, [
		text('Figure', ({label}) => label),
		amount('This report', ({value}) => value),
		amount(baselineName, ({baseline}) => baseline),
		text('Change', ({change}) => change),
		text('Note', ({detail}) => detail),
	]);
	return rows && tableText(rows);
}

/** Columns are padded to line up as plain text. A cell wider than this does not widen them. */
const maxPaddedWidth = 48;

function tableText({columns, rows}: Table): string {
	const cellText = (cell: string, column: number): string =>
		cell && columns[column]?.isCode
			? cell.split('\n').map(codeSpan).join(' ').replaceAll('|', '\\|')
			: escaped(cell);
	const cells = [
		columns.map(({heading}) => escaped(heading)),
		...rows.map((row) => row.map(cellText)),
	];
	const widths = columns.map((_, column) => {
		const each = cells.map((row) => stringWidth(row[column] ?? ''));
		return greatest([3, ...each.filter((width) => width <= maxPaddedWidth)]);
	});
	const isRight = (column: number): boolean => columns[column]?.align === 'right';
	const padded = (cell: string, column: number): string => {
		const padding = ' '.repeat(Math.max(0, (widths[column] as number) - stringWidth(cell)));
		return isRight(column) ? padding + cell : cell + padding;
	};
	const [head = [], ...body] = cells.map((row) => row.map(padded));
	const rule = widths.map((width, column) => '-'.repeat(width - 1) + (isRight(column) ? ':' : '-'));
	return [head, rule, ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

// Escaping only what can take effect keeps the file readable as it is: `scope_breach`, `<1m`.
const markup =
	/[\\`*|~$]|\](?=[(:])|\[(?=\[)|<(?!1m(?![^\s.,;)]))|&(?=[#\w]+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#>]/gu;
const autolink = /:(?=\/\/)|(?<=www)\./gi;
/** GitHub and the like link `@name` and `#12` despite a backslash. A word joiner stops them. */
const mention = /@(?=\w)|(?<=^|\W|\/[\w.-]+)#(?=\d)/g;

function escaped(text: string): string {
	return plainText(text)
		.trim()
		.replace(markup, '\\$&')
		.replace(autolink, '\\$&')
		.replace(mention, '$&\u2060');
}
