import {knownName} from '../text/suggestions.ts';
import {UsageError} from '../text/user-error.ts';
import {phrase} from '../text/words.ts';
import {dashedForms, type Spelling, spellingsOf} from './flags/spellings.ts';
import {type CommandName, commandTable, namedCommands} from './flags/table.ts';

const aboutPaths = 'A path is a file, a folder, a named pipe, or - for standard input.';
const exitStatuses = 'Exit status: 0 done, 1 unusable input, 2 wrong usage';

/** The live screen has no name to ask by, so its help is the overview of everything. */
export function helpFor(command: CommandName): string {
	const paragraphs = command === 'live' ? overview() : commandHelp(command);
	return `${paragraphs.join('\n\n')}\n`;
}

/** For `crew-top help [COMMAND]`. */
export function helpOnTopic([topic, ...others]: readonly string[]): string {
	if (topic === undefined) return helpFor('live');
	const command = knownName('command', topic, namedCommands);
	if (others.length > 0) throw new UsageError('help takes one command');
	return helpFor(command);
}

function overview(): string[] {
	const commands = ['live', ...namedCommands] as const;
	const rows = commands.map((name): HelpEntry => [usageOf(name), commandTable[name].summary]);
	return [
		'crew-top: top for a crew of AI coding agents',
		section('Usage', align(rows, widthOf(rows))),
		`  ${aboutPaths}\n  The flags below are the live screen's; crew-top COMMAND --help has the rest.`,
		...flagSections('live'),
		section('Examples', commandTable.live.examples),
		`${exitStatuses}. On screen, ? lists keys.`,
	];
}

function commandHelp(command: CommandName): string[] {
	const {summary, operand, examples, flags} = commandTable[command];
	return [
		`crew-top ${command}: ${summary}`,
		section('Usage', [`${usageOf(command)} [flags]`]),
		...(operand?.isPath ? [`  ${aboutPaths}`] : []),
		...flagSections(command),
		section('Examples', examples),
		`${exitStatuses}${flags.includes('failOn') ? ', 3 --fail-on matched' : ''}.`,
	];
}

function usageOf(command: CommandName): string {
	return phrase(['crew-top', command !== 'live' && command, commandTable[command].operand?.label]);
}

function flagSections(command: CommandName): string[] {
	const spellings = spellingsOf(command);
	const width = widthOf(spellings.map(flagRow));
	const headings = new Set(spellings.map((spelling) => spelling.section));
	return [...headings].map((heading) => {
		const rows = spellings.filter((spelling) => spelling.section === heading).map(flagRow);
		return section(heading, align(rows, width));
	});
}

type HelpEntry = readonly [term: string, meaning: string];

function flagRow(spelling: Spelling): HelpEntry {
	const {value, isRepeatable, meaning} = spelling;
	return [
		phrase([dashedForms(spelling).join(', '), value?.label]),
		phrase([meaning, isRepeatable && '(repeatable)']),
	];
}

function widthOf(rows: readonly HelpEntry[]): number {
	return Math.max(...rows.map(([term]) => term.length));
}

function align(rows: readonly HelpEntry[], width: number): string[] {
	return rows.map(([term, meaning]) => `${term.padEnd(width)}  ${meaning}`);
}

function section(heading: string, lines: readonly string[]): string {
	return [heading, ...lines].join('\n  ');
}
