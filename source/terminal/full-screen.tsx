import {Writable} from 'node:stream';
import {type Instance, render} from 'ink';
import type {ReactElement} from 'react';
import {ThemeContext} from './lines.tsx';
import {Screen} from './screen.ts';
import type {Theme} from './theme.ts';

/**
 * Shows a React tree on the whole terminal. Ink 6 clears the screen and the scrollback for each
 * full-height frame, which flickers in tmux. In its debug mode it writes each frame as plain
 * lines, so it is given a stream that passes those to the screen's line diff.
 */
export class FullScreen {
	readonly screen: Screen;
	readonly #theme: Theme;
	#ink: Instance | undefined;

	constructor(theme: Theme, usesMouse: boolean) {
		this.#theme = theme;
		this.screen = new Screen(usesMouse);
	}

	/** Replaces what is shown. */
	show(element: ReactElement): void {
		const tree = <ThemeContext value={this.#theme}>{element}</ThemeContext>;
		if (this.#ink) this.#ink.rerender(tree);
		else this.#ink = this.#start(tree);
	}

	#start(tree: ReactElement): Instance {
		const {screen} = this;
		const frames = new Writable({
			decodeStrings: false,
			write(frame: string, _, done) {
				screen.draw(frame);
				done();
			},
		});
		Object.defineProperty(frames, 'columns', {get: () => screen.size.width});
		const ink = render(tree, {
			stdin: screen.keyboard as unknown as NodeJS.ReadStream,
			stdout: frames as NodeJS.WriteStream,
			debug: true,
			exitOnCtrlC: false,
			patchConsole: false,
			isScreenReaderEnabled: false,
		});
		// Ink catches what a component throws. This rejection is left to the program's own handler.
		void ink.waitUntilExit();
		// Ink listens for keys from its first effects on.
		setImmediate(() => screen.keyboard.listen());
		return ink;
	}
}
