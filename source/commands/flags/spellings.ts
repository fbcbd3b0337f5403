// The table's flags as a person types them: `stallAfter` is --stall-after, and `bell` is --no-bell.
import {
	type CommandName,
	commandTable,
	type Flag,
	type FlagName,
	flagTable,
	type Value,
} from './table.ts';

export type Spelling = Omit<Flag, 'meaning' | 'meaningOfNo'> & {
	/** Without its dashes. */
	readonly long: string;
	readonly meaning: string;
};

export function kebabCase(name: string): string {
	return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** In the table's order. A switch may have two: --all and --no-all. */
export function spellingsOf(command: CommandName): Spelling[] {
	const {flags, meanings} = commandTable[command];
	const names = (Object.keys(flagTable) as FlagName[]).filter((name) => flags.includes(name));
	return names.flatMap((name) => {
		const {meaning, meaningOfNo, ...flag}: Flag = {...flagTable[name], ...meanings?.[name]};
		const long = kebabCase(name);
		return [
			...(meaning ? [{...flag, long, meaning}] : []),
			...(meaningOfNo ? [{...flag, long: `no-${long}`, meaning: meaningOfNo}] : []),
		];
	});
}

/** `-o` and `--output` */
export function dashedForms({letter, long}: Pick<Spelling, 'letter' | 'long'>): string[] {
	return letter ? [`-${letter}`, `--${long}`] : [`--${long}`];
}

/** The flags of any command that take the next word as their value, by dashed form. */
export const flagValues: ReadonlyMap<string, Value> = new Map(
	Object.entries<Flag>(flagTable).flatMap(([name, {value, letter}]) =>
		value ? dashedForms({letter, long: kebabCase(name)}).map((form) => [form, value] as const) : [],
	),
);
