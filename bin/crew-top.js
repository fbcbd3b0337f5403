#!/usr/bin/env node
// Starts the bundle from the bytecode that the build kept. Another version of Node ignores that,
// and compiles the bundle anew.
import {createRequire} from 'node:module';

const bundle = new URL('../dist/cli.cjs', import.meta.url);
// Required, since importing one of Node's modules runs its getters, which load many more.
const require = createRequire(bundle);
const {readFileSync} = require('node:fs');
const {Script} = require('node:vm');

const start = new Script(readFileSync(bundle, 'utf8'), {
	filename: 'cli.cjs',
	cachedData: readFileSync(new URL('cli.cache', bundle)),
}).runInThisContext();
start(require, bundle.href, (name) => import(new URL(name, bundle)));
