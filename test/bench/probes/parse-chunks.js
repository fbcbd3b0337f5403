// The floor for a log: 64 KB chunks and JSON.parse, with nothing kept.
import fs from 'node:fs';
import {StringDecoder} from 'node:string_decoder';

const descriptor = fs.openSync(process.argv[2], 'r');
const chunk = Buffer.allocUnsafe(64 * 1024);
const decoder = new StringDecoder();
let rest = '';
let rows = 0;
for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk)) {
	const lines = (rest + decoder.write(chunk.subarray(0, size))).split('\n');
	rest = lines.pop();
	for (const line of lines) if (JSON.parse(line)) rows++;
}
console.log(rows);
