import {defineConfig} from 'vitest/config';
import {compileSchema, validatorSuffix} from './scripts/compile-schema.js';
import {compilePriceList, priceListModule} from './scripts/price-list.js';

const validators = {
	name: 'validators',
	enforce: 'pre',
	// The id is made to end in .js so that Vite's JSON plugin leaves it alone.
	async resolveId(id, importer) {
		if (!id.endsWith(validatorSuffix)) return undefined;
		const schema = await this.resolve(id.slice(0, -validatorSuffix.length), importer);
		return `${schema.id}.js`;
	},
	load: (id) => (id.endsWith('.schema.json.js') ? compileSchema(id.slice(0, -3)) : undefined),
};

const priceList = {
	name: 'price-list',
	resolveId: (id) => (id === priceListModule ? id : undefined),
	load: (id) => (id === priceListModule ? compilePriceList() : undefined),
};

export default defineConfig({
	plugins: [validators, priceList],
	define: {CREW_TOP_BUILD: '"test"'},
	test: {
		include: ['test/**/*.test.ts'],
		env: {TZ: 'UTC'},
		// The default leaves one core unused, and many tests only wait for a process.
		maxWorkers: '100%',
		testTimeout: 30_000,
		expect: {poll: {timeout: 10_000, interval: 25}},
	},
});
