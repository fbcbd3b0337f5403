// Reduces a shell command to the programs and subcommands in it. No argument, path or value is in the result.

import path from 'node:path';
import {type Command, forEachChild, parse, type SyntaxNode} from 'unbash';
import {
	incidental,
	optionsWithValue,
	programRisks,
	type Risk,
	subcommandRisks,
	switches,
	wrappers,
} from './known-commands.ts';

/** In place of a program that is given by its path or by a variable. */
const unnamedProgram = '(a script)';
/** In place of a command such as `echo` or `cat` whose output goes to a file. */
const fileWrite = '(writing a file)';

/** `npm test` and `git push` for `cd web && npm test -- login | tail; git push origin`. Nothing if it is not valid Bash. */
export function commandNames(text: string): string[] {
	const names: string[] = [];
	// The text's own functions are no programs, and their bodies are visited where they are defined.
	const functions = new Set<string>();
	let isValid = true;
	// Backticks in a message run as a command, so an unknown word in a substitution may be prose.
	const visit = (node: SyntaxNode, isInSubstitution: boolean): void => {
		if (node.type === 'Script' && node.errors?.length) isValid = false;
		else if (node.type === 'Function') functions.add(node.name.value);
		else if (node.type === 'Command' && node.name && !functions.has(node.name.value)) {
			const name = nameOf([
				node.name.value,
				...node.args.map(({value}) => (typeof value === 'string' ? value : '')),
			]);
			if (incidental.has(name)) names.push(writesFile(node) ? fileWrite : name);
			else {
				const mayBeArgument = isInSubstitution || isStrayArgument(node, text);
				names.push(mayBeArgument && !isKnown(node.name.value) ? unnamedProgram : name);
			}
		} else if (node.type === 'Redirected' && writesFile(node)) names.push(fileWrite);
		forEachChild(node, (child) => visit(child, isInSubstitution || child.type === 'Script'));
	};
	visit(parse(text), false);
	const main = names.filter((name) => !incidental.has(name));
	return isValid ? [...new Set(main.length > 0 ? main : names)] : [];
}

/** The shell takes the rest of `a=1&b` in a URL without quotes, or the value in `KEY= value`, for a command. */
const isStrayArgument = ({pos, prefix}: Command, text: string): boolean =>
	/[^&]&$/.test(text.slice(Math.max(0, pos - 2), pos)) ||
	prefix.some((each) => each.type === 'Assignment' && each.text.endsWith('='));

const writesFile = ({redirects}: Pick<Command, 'redirects'>): boolean =>
	redirects.some(
		(each) =>
			each.type === 'Redirect' &&
			/^&?>[>|]?$/.test(each.operator) &&
			each.target?.value !== '/dev/null',
	);

/** `python3.12` is `python`. */
const withoutVersion = (program: string): string =>
	program.replace(/(?<=^(python|pip|ruby|perl|php|lua))\d{1,2}(\.\d{1,2})?$/, '');

const subcommandsOf = (program: string): ReadonlyMap<string, Risk> | undefined =>
	subcommandRisks.get(program) ?? subcommandRisks.get(withoutVersion(program));

const ownRiskOf = (program: string): Risk | undefined =>
	programRisks.get(program) ?? programRisks.get(withoutVersion(program));

const isKnown = (program: string): boolean => Boolean(subcommandsOf(program) ?? ownRiskOf(program));

const isKnownOption = (word: string): boolean =>
	/^(\+|--[\w-]+=)/.test(word) || switches.has(word) || optionsWithValue.has(word);

function nameOf([first = '', ...rest]: readonly string[]): string {
	const program = path.basename(first);
	if (!isKnown(program))
		return /^[\w+-]{1,40}$/.test(first) || incidental.has(first) ? first : unnamedProgram;
	if (wrappers.has(program)) {
		const start = rest.findIndex((word) => !/^(-|\d|\w+=)/.test(word));
		// An unknown word here may be the value of one of the wrapper's options.
		if (isKnown(path.basename(rest[start] ?? ''))) return nameOf(rest.slice(start));
	}
	// It stops at an unknown option too, whose value may look like a subcommand.
	const word = rest.find(
		(each, index) => !isKnownOption(each) && !optionsWithValue.has(rest[index - 1] ?? ''),
	);
	return word && subcommandsOf(program)?.has(word) ? `${program} ${word}` : program;
}

/** What allowing every command of this name would risk. */
export function riskOf(name: string): Risk {
	const [program = '', subcommand = ''] = name.split(' ');
	if (name === unnamedProgram) return 'runs anything';
	if (name === fileWrite) return 'destroys';
	return subcommandsOf(program)?.get(subcommand) ?? ownRiskOf(program) ?? 'not known';
}
