// Models that coding agents already use and genai-prices lacks, as of 2026-12-26. A test says when
// the list has caught up with one.
import type {Price, Prices} from './price.ts';

const astra: Price = {
	input: 8,
	output: 40,
	cache_read: 0.4,
	cache_write: 10,
	long_context: {above: 272_000, input: 16, output: 60, cache_read: 0.8, cache_write: 20},
};

export const supplement: Prices = {
	// Worked out from the costs that Claude Code 2.1.358 records.
	'claude-opus-5-6': {input: 4, output: 20, cache_read: 0.2, cache_write: 5, cache_write_1h: 8},
	// From @earendil-works/pi-ai 1.10.0.
	'gpt-6.1-terra': {
		input: 1,
		output: 5,
		cache_read: 0.05,
		cache_write: 1.25,
		long_context: {above: 272_000, input: 2, output: 7.5, cache_read: 0.1, cache_write: 2.5},
	},
	'gpt-6.2-sol': {
		input: 2,
		output: 10,
		cache_read: 0.1,
		cache_write: 2.5,
		long_context: {above: 272_000, input: 4, output: 15, cache_read: 0.2, cache_write: 5},
	},
	'gpt-6.2-astra': astra,
	'gpt-6.3-astra': astra,
};
