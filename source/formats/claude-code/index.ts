import type {Format} from '../format.ts';

export const claudeCode: Format = {name: 'claude-code', kinds: [], createReader: () => ({read() {}})};
