// A *figure* is one line of the table.
export const duration = (time) =>
	time >= 1000 ? `${(time / 1000).toFixed(2)} s` : `${time.toFixed(time < 20 ? 1 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 3e7 ? 1 : 0)} MB`;
export const percent = (share) => `${(share * 100).toFixed(share < 0.02 ? 2 : 1)}%`;

/** Met if `ours` is at most `most` times `theirs`. */
export function compared(work, ours, theirs, most, format = duration) {
	return {
		work,
		measured: `${format(ours)} against ${format(theirs)}`,
		ratio: `${(ours / theirs).toFixed(2)}×`,
		target: `≤ ${most}×`,
		result: verdict(ours / theirs <= most),
	};
}

/** Met if `ours` is at most `most`. */
export function bounded(work, ours, most, format = duration) {
	return {work, measured: format(ours), target: `≤ ${format(most)}`, result: verdict(ours <= most)};
}

export const notInstalled = (work, program) => ({work, measured: `${program} is not installed`});

const verdict = (isMet) => (isMet ? 'met' : '**missed**');

export function tableOf(figures) {
	const columns = ['Work', 'Measured', 'Ratio', 'Target', 'Result'];
	const cellsOf = (figure) => columns.map((name) => figure[name.toLowerCase()] ?? '');
	return [columns, columns.map(() => '---'), ...figures.map(cellsOf)]
		.map((cells) => `| ${cells.join(' | ')} |`)
		.join('\n');
}
