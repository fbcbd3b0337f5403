// What the manual shows is what the product does.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {commandTable} from '../source/commands/flags/table.ts';
import {bindings} from '../source/ui/keys.ts';
import {output} from './support/command.ts';
import {night} from './support/crews.ts';
import {fixture, root, scratch} from './support/scratch.ts';

const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
const blockOf = (name, language) => read(name).split(`\`\`\`${language}\n`)[1].split('```')[0];

const pages = [
	'README.md',
	'CHANGELOG.md',
	...fs
		.readdirSync(path.join(root, 'docs'), {recursive: true})
		.filter((name) => name.endsWith('.md'))
		.map((name) => `docs/${name}`),
];

test('the key table is the one in the source', () => {
	const rows = bindings.map(({label, description}) => `| \`${label}\` | ${description} |\n`);
	expect(read('docs/screen.md')).toContain(`|---|---|\n${rows.join('')}\n`);
});

test('the page on commands has a row for each', () => {
	for (const [name, {summary}] of Object.entries(commandTable)) {
		const row = new RegExp(
			`^\\| \`crew-top ${name === 'live' ? '' : name}.* \\| ${summary} \\|$`,
			'm',
		);
		expect(read('docs/commands.md')).toMatch(row);
	}
});

test('the screens are real', () => {
	expect(blockOf('README.md', 'text')).toBe(read('test/e2e/screens/demo-60x25.txt'));
	const status = output(['status', fixture('demo'), '--at', '14:05']).trim();
	expect(read('README.md')).toContain(`\`${status}\``);
	for (const line of blockOf('docs/post-mortem.md', 'text').split('\n')) {
		expect(read('test/e2e/screens/stall-details.txt')).toContain(line);
	}
});

test('the Collector’s configuration is the one that ships', () => {
	expect(read('collector/config.yaml')).toContain(blockOf('docs/formats/opentelemetry.md', 'yaml'));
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
	const links = [...read(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
	const broken = links.filter((link) => {
		const [name, anchor] = link.split('#');
		const file = name ? path.join(path.dirname(page), name) : page;
		return !fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor));
	});
	expect(broken).toEqual([]);
});
