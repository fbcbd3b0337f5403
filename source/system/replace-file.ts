import fs from 'node:fs';

/** Writes a file that only the user can read. It appears whole or not at all, by way of `draft`. */
export function replaceFile(
	file: string,
	content: string | Buffer,
	{draft = `${file}.${process.pid}`, flush = false} = {},
): void {
	try {
		fs.writeFileSync(draft, content, {mode: 0o600, flush});
		fs.renameSync(draft, file);
	} catch (error) {
		if (fs.existsSync(draft)) fs.rmSync(draft);
		throw error;
	}
}
