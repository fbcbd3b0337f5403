// The floor for a folder of transcripts: readline and JSON.parse, with nothing kept.
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

const folder = process.argv[2];
let rows = 0;
for (const name of fs.readdirSync(folder)) {
	const input = fs.createReadStream(path.join(folder, name));
	for await (const line of readline.createInterface({input})) if (JSON.parse(line)) rows++;
}
console.log(rows);
