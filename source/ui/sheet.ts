import {clamp} from '../store/numbers.ts';
import type {Size} from '../terminal/screen.ts';
import {
	bold,
	clip,
	dim,
	fit,
	line,
	span,
	type Text,
	type Tone,
	wrap,
} from '../terminal/styled-text.ts';
import type {Detail} from '../timeline/vocabulary.ts';
import {shapeOf} from './layout.ts';
import type {TableData, TableRow, TextRow} from './table.ts';
import {roomForRows} from './viewport.ts';

/** Builds the rows of a full-width overlay that is read: labelled text, wrapped and never cut. */
export class Sheet {
	readonly #rows: TextRow[] = [];
	readonly width: number;
	readonly #labelWidth: number;

	constructor(size: Size) {
		this.width = roomForRows(size.width, shapeOf(size) === 'boxes');
		this.#labelWidth = clamp(Math.floor(this.width / 4), 13, 16);
	}

	/** Where no row stands for anything, the keys only scroll. */
	toTable(isProse = true): TableData {
		return {columns: [], rows: this.#rows, isProse};
	}

	heading(text: string): void {
		if (this.#rows.length > 0) this.text('');
		this.#rows.push({key: `heading ${text}`, text: () => bold(text)});
	}

	text(text: string, tone?: Tone): void {
		for (const part of wrap(text, this.width)) {
			this.#rows.push({key: `text ${this.#rows.length}`, text: () => span(part, tone)});
		}
	}

	/** One line, which is cut where it is too long. */
	line(text: Text, row: TableRow): void {
		this.#rows.push({...row, text: () => clip(line(text), this.width)});
	}

	/** `row` says what the entry stands for. */
	entry(label: string, value: string, tone?: Tone, row: Partial<TableRow> = {}): void {
		for (const [index, part] of wrap(value, this.width - this.#labelWidth - 1).entries()) {
			const margin = fit(line(index === 0 && dim(label)), this.#labelWidth);
			const own = index === 0 ? row : {target: row.target};
			const key = `${row.key ?? label} ${index}`;
			this.#rows.push({...own, key, text: () => [margin, ' ', span(part, tone)]});
		}
	}

	details(details: readonly Detail[] = []): void {
		for (const [label, value] of details) this.entry(label, value);
	}
}
