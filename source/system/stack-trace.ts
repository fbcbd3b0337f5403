import fs from 'node:fs';
import {SourceMap} from 'node:module';

/**
 * An error's stack trace, with each place in the bundle replaced by its place in source/.
 * Node can do this itself, but only by reading every source map at every start, which takes 25 ms.
 */
export function sourceStackOf({stack = ''}: Error): string {
	return stack.replace(/(file:\S+\.js):(\d+):(\d+)/g, (place, url, line, column) => {
		const file = new URL(`${url}.map`);
		if (!fs.existsSync(file)) return place;
		const map = new SourceMap(JSON.parse(fs.readFileSync(file, 'utf8')));
		const origin = map.findOrigin(Number(line), Number(column));
		if (!('fileName' in origin)) return place;
		return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
	});
}
