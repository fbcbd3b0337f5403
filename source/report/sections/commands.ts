// The shell commands that needed a person's permission, and the rules that would spare those prompts.

import type {Fact} from '../../crew/query/fact.ts';
import type {ProgramFormat} from '../../programs/declaration.ts';
import {riskOf} from '../../shell/command-names.ts';
import type {Risk} from '../../shell/known-commands.ts';
import {groupBy} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {formatHours} from '../../text/duration.ts';
import {formatCount, listSome, markBound, phrase, plural} from '../../text/words.ts';
import {programWord} from '../../timeline/agent-history.ts';
import type {Section} from '../document.ts';
import {footnote, paragraph, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, code, prose, table, text} from '../table.ts';
import {countOrBlank} from '../wording.ts';

const maxRows = 15;
const maxNames = 4;

/** Some shell calls that a person was asked about. `time` leaves out their time away. */
type Prompts = {
	readonly names: readonly string[];
	readonly program: ProgramFormat | undefined;
	readonly time: number;
	readonly count: number;
	readonly refused: number;
};

const whyNoRule: Readonly<Record<Exclude<Risk, 'safe'>, string>> = {
	destroys: 'It can destroy work.',
	publishes: 'It can publish or send data.',
	'runs anything': 'It can run anything.',
	'not known': 'It is not known to be safe.',
};

const callKey = ({agent, note}: Fact): string => `${agent} ${note.id}`;

/** The prompts of one program for the same commands are added up. The costliest come first. */
function rankCommands(data: ReportData, calls: readonly Fact<'calls'>[]): Prompts[] {
	const waits = groupBy(
		data.waits.filter(({note}) => note.id !== undefined),
		callKey,
	);
	const prompts = calls.flatMap((call): Prompts[] => {
		const {commandNames: names = [], wasAsked} = call.note;
		const own = waits.get(callKey(call)) ?? [];
		if (own.length === 0 && !wasAsked) return [];
		const program = data.programOf(call.agent);
		const time = sum(own.map((wait) => data.timeLostTo(wait)));
		return [
			{
				names,
				program,
				time,
				// A pane's title may flicker, and so make two waits of one prompt.
				count: 1,
				refused: Number(call.outcome === 'refused'),
			},
		];
	});
	return [
		...groupBy(prompts, ({names, program}) => `${program?.name} ${names.toSorted()}`).values(),
	]
		.map((same) => ({
			...(same[0] as Prompts),
			time: sum(same.map(({time}) => time)),
			count: sum(same.map(({count}) => count)),
			refused: sum(same.map(({refused}) => refused)),
		}))
		.sort((a, b) => b.time - a.time || b.count - a.count);
}

export function commands(data: ReportData): Section | undefined {
	if (!data.options.withCommands) return undefined;
	const calls = data.query.all('calls').filter(({note}) => note.commandNames?.length);
	const ranked = rankCommands(data, calls);
	const shown = ranked.slice(0, maxRows);
	const withRules = new Set(
		shown.flatMap((row) => (rulesFor(row).length > 0 && row.program) || []),
	);
	const places = [...withRules].map(({title, shell}) => `${title}'s rules go ${shell?.rulesGo}.`);
	const unnamed = countUnnamed(data, calls);
	const notes = phrase([
		ranked.length > maxRows && `The top ${maxRows} of ${formatCount(ranked.length)}.`,
		...places,
		places.length > 0 && 'A rule fits only a command that begins with its words.',
		shown.length > 0 &&
			'Time lost leaves out your time away, and prompts whose length is not recorded.',
		unnamed > 0 &&
			`Left out: ${plural(unnamed, 'prompt')} for a command that could not be parsed, or whose transcript is not on this machine.`,
	]);
	return section('Commands that needed your permission', [
		table(shown, [
			text('Command', ({names}) => listSome(names, maxNames)),
			text('Agent', ({program}) => programWord(program?.name)),
			amount('Prompts', ({count}) => formatCount(count)),
			amount('Refused', ({refused}) => countOrBlank(refused)),
			amount('Time lost', ({time}) =>
				time > 0 ? markBound(formatHours(time), data.query.crew) : '',
			),
			code('Rule that allows it', (row) => rulesFor(row).join('\n')),
			prose('Why there is no rule', whyNoRuleFor),
		]) ??
			paragraph(
				unnamed > 0 ? 'No command can be named.' : 'No prompt for a shell command was seen.',
			),
		notes && footnote(notes),
	]);
}

/** A prompt for several commands stays unless all of them are allowed. */
function whyNoRuleFor({names, refused}: Prompts): string | undefined {
	const risk = names.map(riskOf).find((each) => each !== 'safe');
	if (risk) return whyNoRule[risk];
	return refused > 0 ? 'You have refused it.' : undefined;
}

function rulesFor(row: Prompts): string[] {
	return whyNoRuleFor(row) ? [] : row.names.flatMap((name) => row.program?.shell?.rule(name) ?? []);
}

/** The waits for a shell call that is not among those whose commands are named. */
function countUnnamed(data: ReportData, calls: readonly Fact<'calls'>[]): number {
	const named = new Set(calls.map(callKey));
	return data.waits.filter((wait) => data.isForShell(wait) && !named.has(callKey(wait))).length;
}
