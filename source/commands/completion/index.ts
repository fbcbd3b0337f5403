import {knownName} from '../../text/suggestions.ts';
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
	if (typed === undefined || others.length > 0)
		throw new UsageError(`completion takes one shell; the shells are ${shells.join(', ')}`);
	return scripts[knownName('shell', typed, shells)]();
}
