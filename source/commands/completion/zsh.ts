import {dashedForms, flagValues, type Spelling, spellingsOf} from '../flags/spellings.ts';
import {type CommandName, commandTable, namedCommands, type Value} from '../flags/table.ts';

export function zshScript(): string {
	const commands = namedCommands.map((name) => quote(`${name}:${commandTable[name].summary}`));
	return `#compdef crew-top
# Tab completion for crew-top. In ~/.zshrc, after compinit: eval "$(crew-top completion zsh)"
_crew_top_first_word() {
	local -a commands=(
		${commands.join('\n\t\t')}
	)
	_alternative 'commands:command:{_describe command commands}' 'files:path:_files'
}

_crew-top() {
	local first=
	local -i i
	for ((i = 2; i < CURRENT; i++)); do
		case $words[i] in
			${[...flagValues.keys()].join('|')}) ((i++)) ;;
			-?*) ;;
			*) first=$words[i]; break ;;
		esac
	done

	case $first in
${namedCommands.map((name) => commandCase(name, name)).join('\n')}
${commandCase('*', 'live')}
	esac
}

# Loaded from $fpath, this file is the body of the function, and must complete at once.
if [[ \${funcstack[1]-} == _crew-top ]]; then _crew-top "$@"; else compdef _crew-top crew-top; fi
`;
}

function commandCase(pattern: string, command: CommandName): string {
	const {operand} = commandTable[command];
	const specs = [
		...spellingsOf(command).flatMap(flagSpecs),
		command === 'live' ? '1: :_crew_top_first_word' : '1:command:',
		...(operand ? [`${operand.isPath ? '*:path' : '2:name'}:${actionFor(operand)}`] : []),
	];
	return `\t\t${pattern}) ${['_arguments -S', ...specs.map(quote)].join(' \\\n\t\t\t')} ;;`;
}

function flagSpecs(spelling: Spelling): string[] {
	const {value, isRepeatable, meaning} = spelling;
	const forms = dashedForms(spelling);
	const repeats = isRepeatable ? '*' : `(${forms.join(' ')})`;
	const description = `[${meaning.replace(/[[\]:\\]/g, '\\$&')}]`;
	return forms.map((form) => {
		if (!value) return `${repeats}${form}${description}`;
		const joiner = form.startsWith('--') ? '=' : '';
		return `${repeats}${form}${joiner}${description}:${value.label}:${actionFor(value)}`;
	});
}

function actionFor({choices, isPath}: Value): string {
	if (choices) return `(${choices.join(' ')})`;
	return isPath ? '_files' : ' ';
}

function quote(text: string): string {
	return `'${text.replaceAll("'", "'\\''")}'`;
}
