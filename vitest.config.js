import os from 'node:os';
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
	define: {CREW_TOP_BUILD: '"test"', CREW_TOP_VERSION: '"0.0.0"'},
	test: {
		include: ['test/**/*.test.ts'],
		env: {TZ: 'UTC'},
		// The setup file keeps test files apart instead.
		isolate: false,
		setupFiles: ['test/setup.js'],
		// One more than there are cores, because many tests only wait for a process.
		maxWorkers: os.availableParallelism() + 1,
		testTimeout: 30_000,
		expect: {poll: {timeout: 10_000, interval: 25}},
	},
});
