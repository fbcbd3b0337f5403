import {createRandom} from '../random.js';

/** Shared by all of this folder, so that no two sessions get the same ids. */
export const random = createRandom();

const plain = 'const value = compute(input); // "synthetic" text\n';
// V8 needs two bytes for every character of a string that holds one of these.
const wide = '1→ synthetic — ✓ 完了 const value = compute(input);\n';

/** Short, because the recordings that give the sizes had their text cut out. */
export function text() {
	const source = random.chance(0.05) ? wide : plain;
	return `${random.hex(4)} ${source.slice(0, random.below(source.length))}`;
}

export const title = () => `Synthetic ${random.hex(4)}`;
