const widthOffTerminal = 120;

/** The width of what is printed once: the terminal's, else `$COLUMNS`. */
export function printWidth(): number {
	const columns = process.stdout.columns || Math.floor(Number(process.env.COLUMNS));
	return columns > 0 && columns < 10_000 ? columns : widthOffTerminal;
}
