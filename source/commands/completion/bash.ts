// Needs no bash-completion package, and keeps to the syntax of bash 3.2, which macOS ships.
import {dashedForms, flagValues, spellingsOf} from '../flags/spellings.ts';
import {type CommandName, commandTable, namedCommands, type Value} from '../flags/table.ts';

export function bashScript(): string {
	return `# Tab completion for crew-top. In ~/.bashrc: eval "$(crew-top completion bash)"
_crew_top() {
	local current=\${COMP_WORDS[COMP_CWORD]} word flag= last_flag= only_paths= flags= choices= paths=
	local -a operands=()
	local -i i

	# bash splits --at=02:30 into five words, so a word after = or : belongs to the same flag.
	for ((i = 1; i < COMP_CWORD; i++)); do
		word=\${COMP_WORDS[i]}
		if [[ $word == [=:] ]]; then
			flag=$last_flag
		elif [[ $flag ]]; then
			flag=
		else
			last_flag=
			case $word in
				--) only_paths=yes ;;
				${[...flagValues.keys()].join('|')}) flag=$word last_flag=$word ;;
				-?*) ;;
				*) operands+=("$word") ;;
			esac
		fi
	done
	if [[ $current == [=:] ]]; then current= flag=$last_flag; fi

	case \${operands[0]-} in
${namedCommands.map((name) => commandCase(name, name)).join('\n')}
${commandCase('*', 'live')}
	esac

	if [[ $flag ]]; then
		choices= paths=
		case $flag in
${[...flagValues].flatMap(valueCase).join('\n')}
		esac
	elif [[ $current == -* && ! $only_paths ]]; then
		choices=$flags paths=
	elif ((\${#operands[@]} == 0)); then
		choices='${namedCommands.join(' ')}'
	elif ((\${#operands[@]} > 1)); then
		choices=
	fi

	COMPREPLY=()
	for word in $choices; do
		if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
	done
	# With no reply, bash completes paths itself, and knows best how to quote them.
	if [[ ! $paths ]]; then
		compopt +o default 2>/dev/null
	elif ((\${#COMPREPLY[@]} > 0)); then
		compopt -o filenames 2>/dev/null
		while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$current")
	fi
	return 0
}
complete -o default -F _crew_top crew-top
`;
}

function commandCase(pattern: string, command: CommandName): string {
	const flags = spellingsOf(command).flatMap(dashedForms).join(' ');
	return `\t\t${pattern}) flags='${flags}' ${offer(commandTable[command].operand)} ;;`;
}

function valueCase([flag, value]: [string, Value]): string[] {
	const assignment = offer(value);
	return assignment ? [`\t\t\t${flag}) ${assignment} ;;`] : [];
}

function offer(value: Value | undefined): string {
	if (value?.choices) return `choices='${value.choices.join(' ')}'`;
	return value?.isPath ? 'paths=yes' : '';
}
