// Who wrote a message. Its text is looked at here, and goes no further.
import {listOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';

/** `reminder` is the program's own request that the model go on. */
export type Speaker = 'person' | 'command' | 'reminder' | 'tool' | 'context';

/** What the program tells the model without asking for an answer. */
const contextOpenings = [
	'<session_context>',
	'<hook_context>',
	'I ran the following shell command:',
	"Here is the user's editor context",
	"Here is a summary of changes in the user's editor context",
	'User has manually exited Plan Mode',
	'- **Workspace Directories:**',
];

export function textIn({content}: JsonObject): string {
	const text = textOf(content) ?? textOf(listOf(content).find((part) => part.text)?.text);
	return text?.trim() ?? '';
}

/** For a message of type `user`. */
export function speakerOf(message: JsonObject): Speaker {
	if (listOf(message.content).some((part) => part.functionResponse)) return 'tool';
	const text = textIn(message);
	if (contextOpenings.some((opening) => text.startsWith(opening))) return 'context';
	if (/^(\[System: |System: Potential loop detected)/.test(text)) return 'reminder';
	// A person may type the same words, but only the program's own have a `displayContent`.
	if (text === 'Please continue.' && message.displayContent) return 'reminder';
	return /^\/[\w:-]+(\s|$)/.test(text) ? 'command' : 'person';
}

/** It stands in the model's place, but no model was called for it. */
export const isMadeUpReply = ({type, model, tokens, toolCalls}: JsonObject): boolean =>
	type === 'gemini' && !(model || tokens || toolCalls);
