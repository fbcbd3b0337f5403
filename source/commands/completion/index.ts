import {didYouMean, nearest} from '../../text/suggestions.ts';
import {UsageError} from '../../text/user-error.ts';
import {shells} from '../flags/table.ts';
import {bashScript} from './bash.ts';
import {fishScript} from './fish.ts';
import {zshScript} from './zsh.ts';

// Each script holds the whole table, so that pressing Tab never waits for Node to start.
const scripts: Readonly<Record<(typeof shells)[number], () => string>> = {
	bash: bashScript,
	zsh: zshScript,
	fish: fishScript,
};

export function completionScript([typed, ...others]: readonly string[]): string {
	const known = `the shells are ${shells.join(', ')}`;
	if (typed === undefined || others.length > 0) {
		throw new UsageError(`completion takes one shell; ${known}`);
	}
	const shell = shells.find((name) => name === typed);
	if (shell) return scripts[shell]();
	throw new UsageError(`unknown shell "${typed}"; ${known}${didYouMean(nearest(typed, shells))}`);
}
