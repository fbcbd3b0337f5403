// What the lines that the model did not write mean. Most `user` lines are not the user's.
import {digest} from '../../store/digest.ts';
import type {JsonObject} from '../format.ts';
import {fieldsOf} from '../sessions/fields.ts';
import type {Action, Ending} from '../sessions/steps.ts';
import {textOf} from '../shared/validation.ts';
import {textIn} from './lines.ts';

const wake: Action = {type: 'wake'};

/** What a line with no tool result means. The first test that matches decides. */
export function actionsOfUser(line: JsonObject, message: string, isSubagent: boolean): Action[] {
	const text = message.trimStart();
	if (line.isMeta || line.isCompactSummary || line.planContent) return [];
	if (text.startsWith('Stop hook')) return [wake];
	if (isInterrupt(text)) return [{type: 'end', ending: 'interrupted'}];
	if (isNotification(line, text)) return [...reportsIn(text), wake];
	if (text.includes('<teammate-message') && !isSubagent) return [wake];
	if (isSubagent) return [{type: 'brief', brief: briefOf(text)}];
	if (/^<(local-command-|bash-std(out|err)>)/.test(text)) return [{type: 'command-output'}];
	if (/^<(command-name|command-message|bash-input)>/.test(text)) {
		return [{type: 'command', exits: /<command-name>\/(exit|quit)</.test(text)}];
	}
	return [{type: 'prompt', isQueued: false}];
}

/** What arrived in mid-turn comes as an attachment. */
export function actionsOfAttachment(attachment: JsonObject): Action[] {
	if (attachment.type !== 'queued_command') return [];
	const text = textIn(attachment.prompt);
	if (attachment.commandMode === 'task-notification' || isNotification(attachment, text)) {
		return reportsIn(text);
	}
	const isTyped =
		attachment.commandMode === 'prompt' &&
		!attachment.isMeta &&
		!text.includes('<teammate-message');
	return isTyped ? [{type: 'prompt', isQueued: true}] : [];
}

export function actionsOfSystem(line: JsonObject): Action[] {
	switch (line.subtype) {
		case 'stop_hook_summary':
		case 'turn_duration':
			// A stop hook that objects sends the agent back to work.
			if (Array.isArray(line.hookErrors) && line.hookErrors.length > 0) return [];
			return [{type: 'end', ending: 'finished'}];
		case 'local_command':
			return [{type: 'command-output'}];
		case 'api_error':
			return [{type: 'retry', isRateLimit: fieldsOf(line.error).status === 429}];
		case 'model_refusal_fallback': {
			const served = textOf(line.fallbackModel);
			return served ? [{type: 'model', requested: textOf(line.originalModel), served}] : [];
		}
		default:
			return [];
	}
}

/** How the turn ends at a message that Claude Code wrote in the model's place. */
export function endingOf(line: JsonObject): Ending {
	if (!line.isApiErrorMessage) return 'finished';
	return line.error === 'rate_limit' || line.apiErrorStatus === 429 ? 'rate-limited' : 'failed';
}

export const isInterrupt = (text: string): boolean =>
	text.startsWith('[Request interrupted by user');

export const briefOf = (prompt: string): number => digest(prompt.trim());

function isNotification(line: JsonObject, text: string): boolean {
	return (
		fieldsOf(line.origin).kind === 'task-notification' || text.startsWith('<task-notification>')
	);
}

function reportsIn(text: string): Action[] {
	return text.split('</task-notification>').flatMap((notification): Action[] => {
		const child = /<task-id>([\w-]{1,100})</.exec(notification)?.[1];
		const status = /<status>(\w+)</.exec(notification)?.[1];
		if (!child || !status || status === 'running') return [];
		const ending =
			status === 'completed' ? 'finished' : status === 'failed' ? status : 'interrupted';
		// A piece of a string keeps the whole of it in memory, and the whole is the agent's answer.
		return [{type: 'report', child: structuredClone(child), ending}];
	});
}
