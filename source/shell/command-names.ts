// Reduces a shell command to the programs and subcommands in it. No argument, path or value is in the result.
import path from 'node:path';
import {type Command, forEachChild, parse, type SyntaxNode} from 'unbash';
import {
	incidental,
	optionsWithValue,
	programRisks,
	type Risk,
	subcommandRisks,
	wrappers,
} from './known-commands.ts';

/** In place of a program that is given by its path or by a variable. */
const script = '(a script)';
/** In place of a command such as `echo` or `cat` whose output goes to a file. */
const fileWrite = '(writing a file)';

/** `npm test` and `git push` for `cd web && npm test -- login | tail; git push origin`. Nothing if it is not valid Bash. */
export function commandNames(text: string): string[] {
	const names: string[] = [];
	// The text's own functions are no programs, and their bodies are visited where they are defined.
	const functions = new Set<string>();
	let isValid = true;
	const visit = (node: SyntaxNode, isInWord: boolean): void => {
		if (node.type === 'Script' && node.errors?.length) isValid = false;
		else if (node.type === 'Function') functions.add(node.name.value);
		else if (node.type === 'Command' && node.name && !functions.has(node.name.value)) {
			const name = nameOf([
				node.name.value,
				...node.args.map(({value}) => (typeof value === 'string' ? value : '')),
			]);
			if (incidental.has(name)) names.push(writesFile(node) ? fileWrite : name);
			// Backticks in a message run as a command, so an unknown word inside an argument may be prose.
			else names.push(isInWord && !isKnown(node.name.value) ? script : name);
		}
		forEachChild(node, (child) => visit(child, isInWord || child.type === 'Script'));
	};
	visit(parse(text), false);
	const main = names.filter((name) => !incidental.has(name));
	return isValid ? [...new Set(main.length > 0 ? main : names)] : [];
}

const writesFile = ({redirects}: Command): boolean =>
	redirects.some(
		(each) =>
			each.type === 'Redirect' &&
			/^&?>[>|]?$/.test(each.operator) &&
			each.target?.value !== '/dev/null',
	);

/** `python3.12` is `python`. */
const withoutVersion = (program: string): string => program.replace(/[\d.]+$/, '');

const subcommandsOf = (program: string): ReadonlyMap<string, Risk> | undefined =>
	subcommandRisks.get(program) ?? subcommandRisks.get(withoutVersion(program));

const ownRiskOf = (program: string): Risk | undefined =>
	programRisks.get(program) ?? programRisks.get(withoutVersion(program));

const isKnown = (program: string): boolean => Boolean(subcommandsOf(program) ?? ownRiskOf(program));

function nameOf([first = '', ...rest]: readonly string[]): string {
	const program = path.basename(first);
	if (!isKnown(program))
		return /^[\w+-]{1,40}$/.test(first) || incidental.has(first) ? first : script;
	if (wrappers.has(program)) {
		const start = rest.findIndex((word) => !/^(-|\d|\w+=)/.test(word));
		// An unknown word here may be the value of one of the wrapper's options.
		if (isKnown(path.basename(rest[start] ?? ''))) return nameOf(rest.slice(start));
	}
	const word = rest.find(
		(each, index) => !/^[-+]/.test(each) && !optionsWithValue.has(rest[index - 1] ?? ''),
	);
	return word && subcommandsOf(program)?.has(word) ? `${program} ${word}` : program;
}

/** What allowing every command of this name would risk. */
export function riskOf(name: string): Risk {
	const [program = '', subcommand = ''] = name.split(' ');
	if (name === script) return 'runs anything';
	if (name === fileWrite) return 'destroys';
	return subcommandsOf(program)?.get(subcommand) ?? ownRiskOf(program) ?? 'not known';
}
