// node tap.js FILE passes its input on, and adds a copy to the file. tee would write the copy second,
// and so lose the last line whenever the reader ends the connection as soon as it has that line.
import fs from 'node:fs';

process.stdin.on('data', (chunk) => fs.appendFileSync(process.argv[2], chunk));
process.stdin.pipe(process.stdout).on('error', () => process.exit());
