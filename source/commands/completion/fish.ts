import {phrase} from '../../text/words.ts';
import {flagValues, type Spelling, spellingsOf} from '../flags/spellings.ts';
import {type CommandName, commandTable, namedCommands, type Value} from '../flags/table.ts';

export function fishScript(): string {
	const commands = namedCommands.map((name) =>
		rule('__crew_top_follows 0', `-a ${name} -d ${quote(commandTable[name].summary)}`),
	);
	return `# Tab completion for crew-top. In config.fish: crew-top completion fish | source

# The words before the cursor that are neither flags nor their values.
function __crew_top_operands
	set -l is_value false
	for word in (commandline -opc)[2..-1]
		if $is_value
			set is_value false
		else if contains -- $word ${[...flagValues.keys()].join(' ')}
			set is_value true
		else if not string match -qr -- '^-.' $word
			printf '%s\\n' $word
		end
	end
end

function __crew_top_follows --argument-names total
	test (count (__crew_top_operands)) -eq $total
end

function __crew_top_runs --argument-names name
	set -l first (__crew_top_operands)[1]
	contains -- "$first" ${namedCommands.join(' ')}; or set first live
	test $first = $name
end

complete -c crew-top -e
${commands.join('\n')}

${(['live', ...namedCommands] as const).map(commandRules).join('\n\n')}
`;
}

function commandRules(command: CommandName): string {
	const {operand} = commandTable[command];
	const runs = `__crew_top_runs ${command}`;
	return [
		// fish offers files unless it is told not to.
		...(operand?.isPath ? [] : [rule(runs, '-f')]),
		...(operand?.choices ? [rule(`${runs}; and __crew_top_follows 1`, choicesOf(operand))] : []),
		...spellingsOf(command).map((spelling) => rule(runs, flagOptions(spelling))),
	].join('\n');
}

function flagOptions({letter, long, value, meaning}: Spelling): string {
	return phrase([
		letter && `-s ${letter}`,
		`-l ${long}`,
		value && (value.isPath ? '-r -F' : '-x'),
		value && choicesOf(value),
		`-d ${quote(meaning)}`,
	]);
}

function choicesOf({choices}: Value): string {
	return choices ? `-a ${quote(choices.join(' '))}` : '';
}

function rule(condition: string, options: string): string {
	return `complete -c crew-top -n ${quote(condition)} ${options}`;
}

function quote(text: string): string {
	return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
