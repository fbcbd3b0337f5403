// Runs the bundle once, and keeps the bytecode of what ran. That of every function would be four
// times the size, and slower to load than the rest is to compile.
import fs from 'node:fs';
import {createRequire} from 'node:module';
import {Script} from 'node:vm';

const bundle = new URL('../dist/cli.cjs', import.meta.url);
const script = new Script(fs.readFileSync(bundle, 'utf8'), {filename: 'cli.cjs'});
process.on('exit', () => fs.writeFileSync(new URL('cli.cache', bundle), script.createCachedData()));
script.runInThisContext()(createRequire(bundle), bundle.href);
