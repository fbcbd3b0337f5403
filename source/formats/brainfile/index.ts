import type {Format} from '../format.ts';

export const brainfile: Format = {name: 'brainfile', kinds: [], createReader: () => ({read() {}})};
