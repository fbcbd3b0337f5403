import type {Options} from '../flags/options.ts';

/** A screen needs a terminal that can move its cursor. */
export function wantsScreen({flags}: Options): boolean {
	return !flags.json && process.stdout.isTTY && process.env.TERM !== 'dumb';
}
