import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {formats} from '../source/input/formats.ts';
import {root} from './support/scratch.ts';

const source = path.join(root, 'source');

/** A folder may import only those before it. */
const layers =
	'text system store pricing timeline sentinel tracking parsing processes programs telemetry harnesses crew input settings report export alerts jump terminal ui commands cli.ts'.split(
		' ',
	);

const imports = fs
	.readdirSync(source, {recursive: true})
	.filter((file) => /(?<!\.d)\.tsx?$/.test(file))
	.flatMap((file) => {
		const text = fs.readFileSync(path.join(source, file), 'utf8');
		return [...text.matchAll(/(?:from |import |import\()'([^']+)'/g)].map(([, name]) => ({
			file,
			name,
		}));
	});

const layerOf = (file) => file.split(path.sep)[0];

const layersImporting = (pattern) =>
	[
		...new Set(imports.filter(({name}) => pattern.test(name)).map(({file}) => layerOf(file))),
	].sort();

test('imports run one way', () => {
	expect([...new Set(imports.map(({file}) => layerOf(file)))].sort()).toEqual(layers.toSorted());
	const backwards = imports.filter(({file, name}) => {
		const target = layerOf(path.join(path.dirname(file), name));
		return name.startsWith('.') && layers.indexOf(target) > layers.indexOf(layerOf(file));
	});
	expect(backwards).toEqual([]);
});

/** Circles of imports, each as `a.ts -> b.ts -> a.ts`. Type-only imports count. */
function findCircles() {
	const circles = [];
	const finished = new Set();
	const visit = (file, trail) => {
		if (finished.has(file)) return;
		if (trail.includes(file)) {
			circles.push([...trail.slice(trail.indexOf(file)), file].join(' -> '));
			return;
		}
		for (const {name} of imports.filter((each) => each.file === file)) {
			if (name.startsWith('.')) visit(path.join(path.dirname(file), name), [...trail, file]);
		}
		finished.add(file);
	};
	for (const {file} of imports) visit(file, []);
	return circles;
}

test('no files import each other in a circle', () => {
	expect(findCircles().join('\n')).toBe('');
});

test('no format touches the timeline, or decides when anything stalls or is lost', () => {
	const beneath = /crew\/(timeline|episodes|alarms)|tracking\/(recorder|state-machine)/;
	const translating = imports.filter(({file}) => ['formats', 'parsing'].includes(layerOf(file)));
	expect(translating.filter(({name}) => beneath.test(name))).toEqual([]);
});

test('formats/ holds the formats and their list, and no format imports another', () => {
	const entries = [...formats.map(({name}) => name), 'registry.ts'];
	expect(fs.readdirSync(path.join(source, 'formats')).sort()).toEqual(entries.sort());
	const inFormats = imports.filter(({file}) => /^formats\/.*\//.test(file));
	expect(inFormats.filter(({name}) => /^\.\.\/\w/.test(name))).toEqual([]);
});

test('React and Ink stay in ui and terminal', () => {
	expect(layersImporting(/^(react|ink)/)).toEqual(['terminal', 'ui']);
});

test('the model and the formats touch no file', () => {
	expect(
		layersImporting(/^node:fs/).filter((layer) => layers.indexOf(layer) < layers.indexOf('system')),
	).toEqual([]);
});

test('nothing can reach the network', () => {
	const networked = imports.filter(({name}) =>
		/^(ws|node:(https?|http2|net|dgram|dns|tls))$/.test(name),
	);
	const daemon = 'processes/codex/connection.ts';
	// The first reads a named pipe as a socket, and connects to nothing.
	expect(networked.map(({file, name}) => `${file} ${name}`).sort()).toEqual([
		'input/pipe.ts node:net',
		`${daemon} node:net`,
		`${daemon} ws`,
	]);
	const calls = /\b(fetch|WebSocket|connect|createConnection|createServer)\(/;
	const textOf = (file) => fs.readFileSync(path.join(source, file), 'utf8');
	const files = [...new Set(imports.map(({file}) => file))];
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
