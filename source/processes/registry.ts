import {ClaudeCodeObserver} from './claude-code/observer.ts';
import {CodexObserver} from './codex/observer.ts';
import type {Machine} from './machine.ts';
import type {Observer} from './observer.ts';

/** `wake` asks for a look, for a change that shows in no file. */
type ObserverClass = new (root: string, machine: Machine, wake: () => void) => Observer;

/** By the name of the program's format. */
export const observers: Readonly<Record<string, ObserverClass>> = {
	'claude-code': ClaudeCodeObserver,
	codex: CodexObserver,
};
