// A bar chart in HTML and CSS. Unlike an SVG's, its text keeps its size on a narrow page.
import {sum} from '../store/numbers.ts';
import type {Chart} from './document.ts';
import {escaped} from './html-text.ts';

/** A narrow page shows every second one. */
const maxLabels = 10;
const maxLevels = 4;

export function drawChart({title, series, bars, formatValue}: Chart): string {
	const levels = levelsUpTo(Math.max(...bars.map(({values}) => sum(values))));
	const top = levels.at(-1) as number;
	const share = (value: number): string => `${Number(((100 * value) / top).toFixed(1))}%`;
	const labelStep = Math.ceil(bars.length / maxLabels);

	const legend = series.map(({name, style}) => `<span><i class="${style}"></i>${name}</span>`);
	const grid = levels.map(
		(level) =>
			`<div class="level" style="bottom:${share(level)}"><span>${escaped(formatValue(level))}</span></div>`,
	);
	const columns = bars.map(({label, values, text}, index) => {
		const parts = values.map((value, part) =>
			value > 0 ? `<i class="${series[part]?.style}" style="height:${share(value)}"></i>` : '',
		);
		const isMinor = bars.length > maxLabels / 2 && index % (2 * labelStep) > 0;
		const tick = `<span${isMinor ? ' class="minor"' : ''}>${escaped(label)}</span>`;
		return `<div class="bar" title="${escaped(text)}">${parts.join('')}${index % labelStep === 0 ? tick : ''}</div>`;
	});
	return [
		'<figure class="chart">',
		`<figcaption><strong>${escaped(title)}</strong>${series.length > 1 ? legend.join('') : ''}</figcaption>`,
		`<div class="plot" role="img" aria-label="${escaped(title)}">`,
		...grid,
		...columns,
		'</div></figure>',
	].join('\n');
}

/** Round values from 0 to the first that is at least `highest`, which is above 0. */
function levelsUpTo(highest: number): number[] {
	const magnitude = 10 ** Math.floor(Math.log10(highest / maxLevels));
	const steps = [1, 2, 5].map((factor) => factor * magnitude);
	const step = steps.find((each) => each * maxLevels >= highest) ?? 10 * magnitude;
	return Array.from({length: Math.ceil(highest / step) + 1}, (_, index) =>
		Number((index * step).toPrecision(2)),
	);
}
