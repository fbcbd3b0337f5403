import type {Format} from '../format.ts';

export const autocode: Format = {name: 'autocode', kinds: [], createReader: () => ({read() {}})};
