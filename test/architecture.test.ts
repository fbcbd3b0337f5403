import fs from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {harnesses} from '../source/harnesses/registry.ts';
import {programs} from '../source/programs/registry.ts';
import {programWord} from '../source/timeline/agent-history.ts';
import {root} from './support/scratch.ts';

const source = path.join(root, 'source');

/** A folder may import only those before it. */
const layers =
	`text store system status-line pricing timeline sentinel tracking parsing processes telemetry
	programs harnesses crew cache history hosts input settings shell report export alerts jump terminal ui commands
	cli.ts`.split(/\s+/);

const files = fs
	.readdirSync(source, {recursive: true})
	.filter((file) => /(?<!\.d)\.tsx?$/.test(file));

const textOf = (file) => fs.readFileSync(path.join(source, file), 'utf8');

/** Type-only imports count. */
const imports = files.flatMap((file) =>
	[...textOf(file).matchAll(/(?:from |import |import\()'([^']+)'/g)].map(([, name]) => ({
		file,
		name,
	})),
);

/** The imports of one source file by another. */
const links = imports
	.filter(({name}) => name.startsWith('.'))
	.map(({file, name}) => ({from: file, to: path.join(path.dirname(file), name)}))
	.filter(({to}) => files.includes(to));

const describeLink = ({from, to}) => `${from} -> ${to}`;

const layerOf = (file) => file.split('/')[0];

const layersImporting = (pattern) =>
	[
		...new Set(imports.filter(({name}) => pattern.test(name)).map(({file}) => layerOf(file))),
	].sort();

/** Each as `a -> b -> a`. */
function circlesIn(edges) {
	const circles = new Set();
	const finished = new Set();
	const visit = (node, trail) => {
		if (finished.has(node)) return;
		if (trail.includes(node)) {
			circles.add([...trail.slice(trail.indexOf(node)), node].join(' -> '));
			return;
		}
		for (const {to} of edges.filter(({from}) => from === node)) visit(to, [...trail, node]);
		finished.add(node);
	};
	for (const {from} of edges) visit(from, []);
	return [...circles];
}

/** A link as one between two sub-folders of a folder, if it is one. */
function betweenSubfolders({from, to}) {
	const [own, other] = [from, to].map((file) => file.split('/').slice(0, -1));
	const depth = own.findIndex((name, index) => name !== other[index]);
	if (depth < 1 || depth >= other.length) return [];
	return {from: own.slice(0, depth + 1).join('/'), to: other.slice(0, depth + 1).join('/')};
}

test('imports run one way', () => {
	expect(files.filter((file) => !layers.includes(layerOf(file)))).toEqual([]);
	const rankOf = (file) => layers.indexOf(layerOf(file));
	expect(links.filter(({from, to}) => rankOf(to) > rankOf(from)).map(describeLink)).toEqual([]);
});

test('no files import each other in a circle', () => {
	expect(circlesIn(links)).toEqual([]);
});

test('no sub-folders of a folder import each other in a circle', () => {
	expect(circlesIn(links.flatMap(betweenSubfolders))).toEqual([]);
});

test('no folder holds much more than twenty files', () => {
	const folders = files.map((file) => path.dirname(file));
	const sizeOf = (folder) => folders.filter((each) => each === folder).length;
	expect([...new Set(folders)].filter((folder) => sizeOf(folder) > 22)).toEqual([]);
});

const trusted = {
	// export/ writes the format that harnesses/crew-record/ reads, and shares its types.
	'crew-record': ['export/'],
	// The index would load the whole reader, several times a second.
	'claude-code': ['commands/claude-status-line.ts'],
};

/** The links from a fork's folder to its parent's, whose reader it reuses and whose name it may use. */
const forkLinks = links
	.flatMap(betweenSubfolders)
	.filter(({from}) => /^programs\/[^/]+$/.test(from));

const forksOf = (name) =>
	forkLinks.filter(({to}) => to === `programs/${name}`).map(({from}) => `${from}/`);

test('a program imports at most one other: the one that it is a fork of', () => {
	const hasSecondParent = (link) =>
		forkLinks.some(({from, to}) => from === link.from && to !== link.to);
	expect(forkLinks.filter(hasSecondParent).map(describeLink)).toEqual([]);
});

describe.each([
	['programs', programs],
	['harnesses', harnesses],
])('%s/', (layer, registry) => {
	const folders = fs
		.readdirSync(path.join(source, layer), {withFileTypes: true})
		.filter((entry) => entry.isDirectory())
		.map(({name}) => name);

	test('its registry lists each folder, under the same name', () => {
		expect(registry.map(({name}) => name).sort()).toEqual(folders.sort());
	});

	test('a folder is imported from outside only through its index, or by a fork', () => {
		const intruding = folders.flatMap((name) => {
			const folder = `${layer}/${name}/`;
			const insiders = [folder, ...(trusted[name] ?? []), ...forksOf(name)];
			return links
				.filter(({to}) => to.startsWith(folder) && to !== `${folder}index.ts`)
				.filter(({from}) => !insiders.some((each) => from.startsWith(each)));
		});
		expect(intruding.map(describeLink)).toEqual([]);
	});
});

/** Help text gives examples, and prices go by the names of models, which resemble programs'. */
const mayNamePrograms = /^(programs\/registry\.ts|commands\/(help|flags\/table)\.ts|pricing\/)/;

test.each(programs.map(({name}) => name))('no code outside its folder names %s', (name) => {
	// A word such as `claude-` with nothing after it is the start of a model's name.
	const word = new RegExp(`(?<![a-z.])\\.?${programWord(name)}(?![a-z]|-\\W)`, 'i');
	// Comments may name a program, and so does the command `claude-status-line`.
	const isExempt = (line) => /^\s*(\/\/|\/?\*)|status-line/.test(line);
	const insiders = [`programs/${name}/`, ...forksOf(name)];
	const mentions = files
		.filter(
			(file) => !insiders.some((each) => file.startsWith(each)) && !mayNamePrograms.test(file),
		)
		.flatMap((file) =>
			textOf(file)
				.split('\n')
				.filter((line) => !isExempt(line) && word.test(line))
				.map((line) => `${file}: ${line.trim()}`),
		);
	expect(mentions).toEqual([]);
});

test('a program only translates: of tracking/ it knows the events and the process reports', () => {
	const reaching = links.filter(
		({from, to}) =>
			layerOf(from) === 'programs' &&
			layerOf(to) === 'tracking' &&
			!/^tracking\/(events|process-report)\.ts$/.test(to),
	);
	expect(reaching.map(describeLink)).toEqual([]);
});

test('React and Ink stay in ui and terminal', () => {
	expect(layersImporting(/^(react|ink)/)).toEqual(['terminal', 'ui']);
});

test('the model and the harnesses touch no file', () => {
	const model = ['store', 'timeline', 'pricing', 'sentinel', 'tracking', 'parsing', 'telemetry'];
	const pure = [...model, 'text', 'harnesses', 'crew'];
	expect(layersImporting(/^node:fs/).filter((layer) => pure.includes(layer))).toEqual([]);
});

test('nothing but the ssh that it starts can reach the network', () => {
	const networked = imports.filter(({name}) =>
		/^(ws|node:(https?|http2|net|dgram|dns|tls))$/.test(name),
	);
	const daemon = 'programs/codex/process/connection.ts';
	// The first reads a named pipe as a socket, and connects to nothing.
	expect(networked.map(({file, name}) => `${file} ${name}`).sort()).toEqual([
		'input/files/pipe.ts node:net',
		`${daemon} node:net`,
		`${daemon} ws`,
	]);
	const calls = /\b(fetch|WebSocket|connect|createConnection|createServer)\(/;
	expect(files.filter((file) => calls.test(textOf(file)))).toEqual([daemon]);
	// Its one WebSocket is handed a local socket, and so never opens one of its own.
	expect(
		textOf(daemon)
			.match(/^.*(WebSocket|connect)\(.*$/gm)
			.map((line) => line.trim()),
	).toEqual([
		"this.#socket = new WebSocket('ws://localhost/', {",
		'createConnection: () => net.connect({path: socketPath}),',
	]);
});
