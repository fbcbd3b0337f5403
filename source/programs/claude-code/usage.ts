import {countOf, fieldsOf} from '../../parsing/fields.ts';
import {textOf} from '../../parsing/validation.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import type {Usage} from '../../tracking/events.ts';
import type {Counts, Message} from './lines.ts';

const tokensOf = (counts: Counts): Tokens => [
	counts.input_tokens ?? 0,
	counts.output_tokens ?? 0,
	counts.cache_creation_input_tokens ?? 0,
	counts.cache_read_input_tokens ?? 0,
];

function inputOf(counts: Counts): number {
	const [input, , written, read] = tokensOf(counts);
	return input + written + read;
}

const hourLongWritesOf = (counts: Counts): number | undefined =>
	countOf(fieldsOf(counts.cache_creation).ephemeral_1h_input_tokens) || undefined;

const tierOf = ({speed, service_tier: tier}: Counts): string | undefined =>
	[textOf(speed), textOf(tier)].find((name) => name && name !== 'standard');

/** A response's tokens, then those of any advisor, which are billed on top. */
export function usageOf({usage, model}: Message, response: Digest): Usage[] {
	if (!usage) return [];
	const isRegional = usage.inference_geo === 'us';
	const iterations = usage.iterations ?? [];
	// The counts at the top are sums over the iterations, and so overstate the context.
	const inputs = iterations.filter(({type}) => type === 'message').map(inputOf);
	const advice = iterations.filter(({type}) => type === 'advisor_message');
	return [
		{
			type: 'usage',
			response,
			model: textOf(model),
			tokens: tokensOf(usage),
			cachedForAnHour: hourLongWritesOf(usage),
			inputPerCall: inputs.length > 1 ? inputs[0] : undefined,
			tier: tierOf(usage),
			isRegional,
			context: (inputs.at(-1) ?? inputOf(usage)) || undefined,
		},
		...advice.map(
			(counts, index): Usage => ({
				type: 'usage',
				response: digest(`${response} advice ${index}`),
				model: textOf(counts.model),
				tokens: tokensOf(counts),
				cachedForAnHour: hourLongWritesOf(counts),
				isRegional,
				isAside: true,
			}),
		),
	];
}

/** Most lines of a response only repeat its counts, and need not be kept. */
export function isRepeat(usages: readonly Usage[], before: readonly Usage[]): boolean {
	return usages.every(({response, tokens, context, cachedForAnHour, tier, isRegional}, index) => {
		const other = before[index];
		const isSameResponse = response !== noDigest && response === other?.response;
		const hasSameCounts = tokens?.every((count, part) => count === other?.tokens?.[part]);
		const hasSamePrice =
			cachedForAnHour === other?.cachedForAnHour &&
			tier === other?.tier &&
			isRegional === other?.isRegional;
		return isSameResponse && hasSameCounts && hasSamePrice && context === other.context;
	});
}
