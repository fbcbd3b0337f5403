// Builds dist/. cli.cjs is all of crew-top but Ink: a plain script, because Node 20 can keep the
// compiled form of nothing else. Ink needs a top-level await, so what uses it is in modules apart.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {compileSchema, validatorSuffix} from './compile-schema.js';
import {licenceNotices} from './licence-notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = path.join(root, 'dist');
const {version} = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

const validators = {
	name: 'validators',
	setup(builder) {
		builder.onResolve({filter: /\?validator$/}, (file) => ({
			path: path.resolve(file.resolveDir, file.path.slice(0, -validatorSuffix.length)),
			namespace: 'validator',
		}));
		builder.onLoad({filter: /./, namespace: 'validator'}, (file) => ({
			contents: compileSchema(file.path),
			resolveDir: root,
		}));
	},
};

// Ink imports this optional package for its development mode.
const withoutDevtools = {
	name: 'without-devtools',
	setup(builder) {
		builder.onResolve({filter: /^react-devtools-core$/}, () => ({path: 'none', namespace: 'stub'}));
		builder.onLoad({filter: /./, namespace: 'stub'}, () => ({contents: 'export default {};'}));
	},
};

// On loading, meow sorts a table for correcting licence names, which crew-top never asks of it.
// That sort starts ICU's collator, and would be a fifth of the time that `status` takes.
const withoutLicenceSort = {
	name: 'without-licence-sort',
	setup(builder) {
		builder.onLoad({filter: /meow.build.dependencies\.js$/}, (file) => ({
			contents: fs.readFileSync(file.path, 'utf8').replaceAll('.sort(sortTranspositions)', ''),
		}));
	},
};

const inkModules = ['source/terminal/ink-lines.tsx', 'source/ui/summary-table.tsx'];

const withoutInk = {
	name: 'without-ink',
	setup(builder) {
		builder.onResolve({filter: /\.tsx$/}, (file) => ({
			path: `./${path.parse(file.path).name}.js`,
			external: true,
		}));
	},
};

const common = {
	absWorkingDir: root,
	bundle: true,
	platform: 'node',
	target: 'node20.19',
	minify: !process.argv.includes('--readable'),
	metafile: true,
	legalComments: 'none',
};

fs.rmSync(dist, {recursive: true, force: true});
const ink = await build({
	...common,
	entryPoints: inkModules,
	entryNames: '[name]',
	outdir: dist,
	format: 'esm',
	splitting: true,
	define: {
		'process.env.NODE_ENV': '"production"',
		'process.env.DEV': '"false"',
		// Yoga would load Node's whole HTTP client to decode the data: URL that holds its own code.
		fetch: 'undefined',
	},
	// Bundled CommonJS packages still require Node's own modules.
	banner: {
		js: "import {createRequire as __createRequire} from 'node:module'; const require = __createRequire(import.meta.url);",
	},
	plugins: [withoutDevtools],
});
const cli = await build({
	...common,
	entryPoints: ['source/cli.ts'],
	format: 'cjs',
	write: false,
	define: {'import.meta.url': 'bundleUrl', CREW_TOP_VERSION: JSON.stringify(version)},
	plugins: [validators, withoutInk, withoutLicenceSort],
});

// One function, which bin/crew-top.js calls with what a script lacks.
const body = cli.outputFiles[0].text.replaceAll('import("./', 'importBeside("./');
const script = `(function (require, bundleUrl, importBeside) {${body}})`;
fs.writeFileSync(path.join(dist, 'cli.cjs'), script);
execFileSync(process.execPath, ['scripts/keep-bytecode.js', 'snapshot', 'fixtures/dinostack'], {
	cwd: root,
	// A home with no settings in it.
	env: {HOME: dist},
});
const outputs = {...ink.metafile.outputs, ...cli.metafile.outputs};
fs.writeFileSync(path.join(dist, 'NOTICES.txt'), licenceNotices(root, {outputs}));
