import fs from 'node:fs';
import path from 'node:path';
import {calcPrice, findProvider} from '@pydantic/genai-prices';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {vendors} from '../../scripts/price-list.js';
import {priceListDate, unnamedModel} from '../../source/pricing/cost.ts';
import {Pricer} from '../../source/pricing/pricer.ts';
import {supplement} from '../../source/pricing/supplement.ts';
import {seeded} from '../support/arbitraries.ts';
import {root} from '../support/scratch.ts';

const at = Date.parse('2026-11-01T00:00:00Z');
const tokens = [1000, 2000, 3000, 4000];
const costOf = (model, call = {}, own = {}) =>
	new Pricer(own).priceCall(at, {model, tokens, ...call});

test('the built list gives what genai-prices gives, for any model, size and date', () => {
	const models = vendors.flatMap((providerId) =>
		findProvider({providerId})
			.models.filter(({id}) =>
				/^(claude|gpt-[5-9]|gemini-[2-9]|deepseek|kimi|glm|minimax|grok|devstral)/i.test(id),
			)
			.filter(({id}) => !/audio|image|tts|live|embed|voice/.test(id))
			.filter(({id}) => providerId !== 'google' || id.startsWith('gemini'))
			.map(({id}) => [providerId, id]),
	);
	const count = fc.nat(150_000);
	const counts = fc.tuple(count, count, count, count, count);
	const dates = fc.integer({min: Date.parse('2025-01-01'), max: at});
	const pricer = new Pricer();
	let compared = 0;
	const property = fc.property(
		fc.constantFrom(...models),
		counts,
		dates,
		([providerId, model], [input, output, brief, long, read], time) => {
			const cachedForAnHour = providerId === 'anthropic' ? long : 0;
			const written = brief + cachedForAnHour;
			const usage = {
				input_tokens: input + written + read,
				output_tokens: output,
				cache_read_tokens: read,
				cache_write_tokens: written,
				cache_write_1h_tokens: cachedForAnHour,
			};
			const theirs = calcPrice(usage, model, {timestamp: new Date(time)});
			if (!theirs?.total_price) return;
			const call = {model, tokens: [input, output, written, read], cachedForAnHour};
			expect(pricer.priceCall(time, call).usd).toBeCloseTo(theirs.total_price, 8);
			compared++;
		},
	);
	fc.assert(property, seeded(600));
	expect(compared).toBeGreaterThan(450);
});

test('the date that is shown is that of the installed list', () => {
	const file = path.join(root, 'node_modules/@pydantic/genai-prices/package.json');
	const {version} = JSON.parse(fs.readFileSync(file, 'utf8'));
	expect([version, priceListDate]).toEqual(['0.1.13', '2026-10-15']);
});

test.each(Object.keys(supplement))('genai-prices still lacks %s', (model) => {
	expect(calcPrice({input_tokens: 1}, model)).toBeNull();
});

test.each([
	'claude-sonnet-4.5',
	'claude-sonnet-4-5-20250929',
	'anthropic/claude-sonnet-4-5',
	'global.anthropic.claude-sonnet-4-5-20250929-v1:0',
	'claude-sonnet-4-5@20250929',
	'Claude-Sonnet-4-5[1m]',
])('%s is Sonnet 4.5', (model) => {
	expect(costOf(model)).toEqual({usd: 0.04545, unpricedModels: [], isLowerBound: false});
});

test.each(['claude-opus-5-7', 'claude-sonnet-4-9', 'gpt-6.9-sol', 'gpt-5.99', 'constructor'])(
	'%s is named, and takes no neighbour’s price',
	(model) => {
		expect(costOf(model)).toEqual({usd: 0, unpricedModels: [model], isLowerBound: true});
	},
);

test('tokens with no model are not free either', () => {
	expect(costOf(undefined).unpricedModels).toEqual([unnamedModel]);
});

test('a long call takes the higher rate as a whole, and a sum of calls does not', () => {
	const sizes = [272_000, 272_001].map((input) => [input, 1000, 0, 0]);
	expect(sizes.map((tokens) => costOf('gpt-6.2-sol', {tokens}).usd)).toEqual([0.554, 1.103004]);
	expect(
		new Pricer().priceCall(at, {model: 'gpt-6.2-sol', tokens: sizes[1], inputPerCall: 0}).usd,
	).toBe(0.554002);
});

test('an unknown tier counts at the standard price, as a lower bound', () => {
	const standard = costOf('claude-opus-5-6');
	expect(costOf('claude-opus-5-6', {tier: 'fast'})).toEqual({...standard, isLowerBound: true});
});

test('a recorded cost wins unless it is zero', () => {
	expect(costOf('mystery', {cost: 2})).toMatchObject({usd: 2, isLowerBound: false});
	expect(costOf('claude-sonnet-4-5', {cost: 0}).usd).toBe(0.04545);
});

test('own prices add to the list and replace it, and may be zero', () => {
	const own = {
		'claude-sonnet-4-5': {input: 1, output: 1, tiers: {fast: {input: 6, output: 6}}},
		local: {input: 0, output: 0},
	};
	expect(costOf('claude-sonnet-4-5-20250929', {}, own).usd).toBe(0.01);
	expect(costOf('claude-sonnet-4-5', {tier: 'fast'}, own).usd).toBe(0.06);
	expect(costOf('local', {}, own)).toEqual({usd: 0, unpricedModels: [], isLowerBound: false});
});

test.each([
	['us.anthropic.claude-sonnet-4-5-20250929-v1:0', {}, 0.049995],
	['bedrock/eu.anthropic.claude-sonnet-4-5-20250929-v1:0', {}, 0.049995],
	['claude-sonnet-4-5', {isRegional: true}, 0.049995],
	['us.anthropic.claude-sonnet-4-5-20250929-v1:0', {isRegional: true}, 0.049995],
	['us.anthropic.claude-sonnet-4-20250514-v1:0', {}, 0.04545],
])('%s with %o costs %d', (model, call, usd) => {
	expect(costOf(model, call)).toMatchObject({usd, isLowerBound: false});
});

test('a region adds nothing before Claude 4.5, with or without the date', () => {
	expect(costOf('us.anthropic.claude-opus-4-1')).toEqual(costOf('claude-opus-4-1'));
});

describe('a suffix', () => {
	test.each(['anthropic/claude-sonnet-4.5:free', 'kimi-k2.5-free', 'house/mystery:free'])(
		'makes %s free',
		(model) => {
			expect(costOf(model)).toEqual({usd: 0, unpricedModels: [], isLowerBound: false});
		},
	);

	test('is a tier, with the tier’s price where that is known', () => {
		expect(costOf('gpt-5.4-fast')).toEqual(costOf('gpt-5.4', {tier: 'fast'}));
		expect(costOf('gpt-5.4-fast').usd).toBe(2 * costOf('gpt-5.4').usd);
		const own = {'claude-opus-4-8': {input: 1, output: 1, tiers: {fast: {input: 6, output: 6}}}};
		expect(costOf('claude-opus-4.8-fast', {}, own).usd).toBe(0.06);
	});

	test.each([
		'anthropic/claude-opus-4.8-fast',
		'claude-opus-4-8-fast[1m]',
		'claude-opus-4-8:nitro',
	])('leaves the price of %s a lower bound', (model) =>
		expect(costOf(model)).toEqual({...costOf('claude-opus-4-8'), isLowerBound: true}),
	);

	test('is part of the name where the whole id has a price', () => {
		expect(costOf('grok-3-fast')).toMatchObject({usd: 0.075, isLowerBound: false});
		expect(
			costOf('claude-opus-4-8-fast', {}, {'claude-opus-4-8-fast': {input: 2, output: 2}}).usd,
		).toBe(0.02);
	});

	test.each(['deepseek-r1:14b', 'deepseek-r1:latest', 'deepseek-r1-distill-qwen-7b'])(
		'makes %s a model with no list price',
		(model) => expect(costOf(model).unpricedModels).toEqual([model]),
	);
});
