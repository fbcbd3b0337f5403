// Ink, held to what it does well. Its own way of redrawing clears a full-height frame each time,
// so it renders in debug mode into a stream of ours; and a frame costs it the same whatever has
// changed, so it is given only the lines that have.
import {Writable} from 'node:stream';
import {type Instance, render, Transform, useInput, useStdin} from 'ink';
import {type ReactElement, useEffect, useRef} from 'react';
import {keyNames} from './key-names.ts';

type Props = {readonly lines: readonly string[]; readonly onKey: (key: string) => void};

function useKeys(onKey: Props['onKey']): void {
	// useInput drops an Esc that is followed at once by a sign such as "/", as it is under tmux.
	const {internal_eventEmitter: keyboard} = useStdin();
	const sent = useRef('');
	useEffect(() => {
		keyboard.prependListener('input', (text: string) => {
			sent.current = text;
		});
	}, [keyboard]);
	useInput((_, key) => {
		for (const name of keyNames(sent.current, key)) onKey(name);
	});
}

function Lines({lines, onKey}: Props): ReactElement {
	useKeys(onKey);
	// Ink keeps every distinct <Text> for ever, so the lines replace a constant placeholder.
	return (
		<Transform transform={(_, index) => lines[index] ?? ''}>
			{lines.map(() => '.').join('\n')}
		</Transform>
	);
}

export class InkLines {
	readonly #onKey: Props['onKey'];
	readonly #ink: Instance;
	#rendered = '';

	constructor(keyboard: NodeJS.ReadStream, onKey: Props['onKey']) {
		this.#onKey = onKey;
		const output = new Writable({
			decodeStrings: false,
			write: (text: string, _, done) => {
				this.#rendered = text;
				done();
			},
		});
		// Lines come fitted to the terminal, and Ink pays for every column that it is told of.
		const stdout = Object.assign(output, {columns: 1}) as unknown as NodeJS.WriteStream;
		this.#ink = render(<Lines lines={[]} onKey={onKey} />, {
			stdin: keyboard,
			stdout,
			debug: true,
			exitOnCtrlC: false,
			patchConsole: false,
			isScreenReaderEnabled: false,
		});
	}

	render(lines: readonly string[]): string[] {
		this.#ink.rerender(<Lines lines={lines} onKey={this.#onKey} />);
		return this.#rendered.split('\n');
	}
}
