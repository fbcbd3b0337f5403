import type {Disk} from '../../parsing/disk.ts';
import {parseFields} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';

/** The first line of a file, which alone tells it from pi's. It is padded, and is rewritten in place. */
export const isTitleLine = (line: JsonObject): boolean =>
	line.type === 'title' && 'pad' in line && 'updatedAt' in line;

/** The line after the title. It is empty if the file is missing. */
export function headerOf(file: string, disk: Disk): JsonObject {
	for (const text of disk.lines(file)) {
		const line = parseFields(text.trim());
		if (text.trim() !== '' && !isTitleLine(line)) return line;
	}
	return {};
}
