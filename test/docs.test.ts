// What the manual shows is what the product does.

import fs from 'node:fs';
import path from 'node:path';
import {load} from 'js-yaml';
import {expect, test} from 'vitest';
import {commandTable} from '../source/commands/flags/table.ts';
import {programs} from '../source/programs/registry.ts';
import {bindings} from '../source/ui/keys.ts';
import {output} from './support/command.ts';
import {night} from './support/crews.ts';
import {fixture, root, scratch} from './support/scratch.ts';

const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
const blockOf = (name, language) => read(name).split(`\`\`\`${language}\n`)[1].split('```')[0];
const linksIn = (page) =>
	[...read(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => {
		const [name, anchor] = link.split('#');
		return {file: name ? path.join(path.dirname(page), name) : page, anchor};
	});

const manual = [
	'README.md',
	...fs
		.readdirSync(path.join(root, 'docs'), {recursive: true})
		.filter((name) => name.endsWith('.md'))
		.map((name) => `docs/${name}`),
];
const pages = [...manual, 'CHANGELOG.md'];
const wholeManual = manual.map(read).join('\n');

test('the manual with the README is at most 10,750 words, as `wc -w` counts them', () => {
	expect(wholeManual.match(/\S+/g).length).toBeLessThanOrEqual(10_750);
});

test('the key table is the one in the source', () => {
	const rows = bindings.map(({label, description}) => `| \`${label}\` | ${description} |\n`);
	expect(read('docs/screen.md')).toContain(`|---|---|\n${rows.join('')}\n`);
});

test('the table of coding agents is generated from their declarations, by vitest --update', async () => {
	const rows = programs.map(({name, title, program, shows, shell}) => {
		const {variable, folder, rootName = ''} = program;
		const places = [`$${variable}`, `~/${folder}`].map(
			(each) => `\`${path.join(each, rootName)}\``,
		);
		const cells = [`[${title}](formats/${name}.md)`, `\`${name}\``, places.join(', ')];
		return [
			...cells,
			shows.permissionPrompts,
			shell?.rule ? 'yes' : 'no',
			shows.process,
			shows.sprints,
		];
	});
	const table = rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
	const page = read('docs/sources.md').replace(/(?<=^\| Agent .*\n.*\n)(\|.*\n)*/m, () => table);
	expect(page).toContain(table);
	await expect(page).toMatchFileSnapshot('../docs/sources.md');
});

test('the manual shows each command', () => {
	const names = Object.keys(commandTable).filter((name) => name !== 'live');
	expect(names.filter((name) => !wholeManual.includes(`crew-top ${name}`))).toEqual([]);
});

test.each(manual.filter((page) => page !== 'README.md'))('another page links to %s', (page) => {
	const links = manual.filter((other) => other !== page).flatMap(linksIn);
	expect(links.map(({file}) => file)).toContain(page);
});

test('the screens are real', () => {
	expect(blockOf('README.md', 'text')).toBe(read('test/e2e/screens/demo-60x25.txt'));
	const status = output(['status', fixture('demo'), '--at', '14:05']).trim();
	expect(read('README.md')).toContain(`\`${status}\``);
});

test('the Collector’s filter keeps the spans of the example', () => {
	const [condition] = load(read('collector/config.yaml')).processors['filter/spans']
		.trace_conditions;
	const kept = [...condition.matchAll(/span\.name != "(.+?)"/g)].map(([, name]) => name);
	const spans = read('fixtures/opentelemetry/crew.jsonl')
		.trim()
		.split('\n')
		.flatMap((line) => JSON.parse(line).resourceSpans ?? [])
		.flatMap(({scopeSpans}) => scopeSpans.flatMap(({spans}) => spans));
	expect(spans).not.toEqual([]);
	expect(kept).toEqual(expect.arrayContaining(spans.map(({name}) => name)));
});

test('the example settings are valid', () => {
	const place = scratch();
	const file = place.write('config.json', blockOf('docs/settings.md', 'json'));
	expect(output(['status', night, '--config', file], {place})).toMatch(/working/);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
	const anchorsOf = (file) =>
		[...read(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
			heading
				.toLowerCase()
				.replace(/[^\w -]/g, '')
				.replaceAll(' ', '-'),
		);
	const broken = linksIn(page).filter(
		({file, anchor}) =>
			!fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)),
	);
	expect(broken).toEqual([]);
});
