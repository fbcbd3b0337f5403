/** Seeded, so that every run measures the same inputs. */
export function createRandom(seed = 1) {
	let state = seed;
	const share = () => {
		state = (state * 48_271) % 2_147_483_647;
		return state / 2_147_483_647;
	};
	const below = (limit) => Math.floor(share() * limit);
	const hex = (length) => {
		let digits = '';
		while (digits.length < length) digits += (0x1000000 + below(0x1000000)).toString(16).slice(1);
		return digits.slice(0, length);
	};
	return {
		below,
		hex,
		chance: (probability) => share() < probability,
		pick: (items) => items[below(items.length)],
		/** A key of the object, whose values say how often each is chosen. */
		weighted(weights) {
			let rest = below(Object.values(weights).reduce((sum, weight) => sum + weight));
			for (const [key, weight] of Object.entries(weights)) {
				rest -= weight;
				if (rest < 0) return key;
			}
		},
		uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
	};
}
