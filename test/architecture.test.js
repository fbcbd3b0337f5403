import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {root} from './support/scratch.js';

const source = path.join(root, 'source');

/** A folder may import only those before it. */
const layers =
	'text store crew sentinel tracking formats input settings report export alerts terminal ui commands cli.ts'.split(
		' ',
	);

const imports = fs
	.readdirSync(source, {recursive: true})
	.filter((file) => /(?<!\.d)\.tsx?$/.test(file))
	.flatMap((file) => {
		const text = fs.readFileSync(path.join(source, file), 'utf8');
		return [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => ({file, name}));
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

test('React and Ink stay in ui and terminal', () => {
	expect(layersImporting(/^(react|ink)/)).toEqual(['terminal', 'ui']);
});

test('the model and the formats touch no file', () => {
	expect(
		layersImporting(/^node:fs/).filter((layer) => layers.indexOf(layer) < layers.indexOf('input')),
	).toEqual([]);
});

test('nothing can reach the network', () => {
	const networked = imports.filter(({name}) =>
		/^node:(https?|http2|net|dgram|dns|tls)$/.test(name),
	);
	// It reads a named pipe as a socket, and connects to nothing.
	expect(networked).toEqual([{file: 'input/pipe.ts', name: 'node:net'}]);
	const calls = /\b(fetch|WebSocket|connect|createConnection|createServer)\(/;
	expect(
		imports.filter(({file}) => calls.test(fs.readFileSync(path.join(source, file), 'utf8'))),
	).toEqual([]);
});
