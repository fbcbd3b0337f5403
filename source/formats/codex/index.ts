import type {Format} from '../format.ts';

export const codex: Format = {name: 'codex', kinds: [], createReader: () => ({read() {}})};
