// Tool calls and their results. A call's arguments are looked at here, and go no further.

import {countOf, digestOfCall, oneLineOf, todosOf} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject} from '../../parsing/format.ts';
import {filesInPatch} from '../../parsing/patch.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Action, Call, Result, Spawn} from '../../tracking/events.ts';

export type ToolCall = {
	readonly id: string;
	readonly tool: string;
	readonly input: JsonObject;
	readonly metadata: JsonObject;
	readonly at: number;
	/** When its row last changed, if the row shows that it has started. */
	readonly seenRunningAt?: number | undefined;
	readonly endedAt: number | undefined;
	readonly hasFailed: boolean;
	readonly refusal: Refusal | undefined;
};

/** A refusal by a `person` ends the turn. One with a `remark` lets the agent go on. */
type Refusal = 'person' | 'remark' | 'rule';

const refusals: readonly (readonly [RegExp, Refusal])[] = [
	[/^The user rejected .* with the following feedback/, 'remark'],
	[/^The user (rejected permission|declined this|dismissed this)/, 'person'],
	[/^(The user has specified a rule|Permission denied: \w+$)/, 'rule'],
];

export const refusalIn = (error: unknown): Refusal | undefined =>
	refusals.find(([pattern]) => pattern.test(textOf(error)?.slice(0, 200) ?? ''))?.[1];

const waitsFor = new Map<string, Call['waitsFor']>([
	['question', 'question'],
	['plan_exit', 'plan'],
	['task', 'agents'],
	['subagent', 'agents'],
]);

const editingTools = new Set(['edit', 'write', 'multiedit', 'patch', 'apply_patch']);
/** These return at once, unless a prompt holds them up. */
const instantTools = new Set([
	...editingTools,
	'read',
	'glob',
	'grep',
	'list',
	'skill',
	'todowrite',
]);
const returnsWithin = 10 * second;

export const shellTools: readonly string[] = ['bash', 'shell'];
export const isShell = (tool: string): boolean => shellTools.includes(tool);
export const bashStartsWithin = 3 * second;
const defaultShellTimeout = 120 * second;

export function callOf(
	{tool, input}: ToolCall,
	ids: Pick<Call, 'call' | 'response'>,
	nameCommand: CommandNamer | undefined,
): Call {
	return {
		type: 'call',
		...ids,
		tool,
		waitsFor: waitsFor.get(tool),
		dueWithin: dueWithin(tool, input),
		isInstant: instantTools.has(tool),
		description: isShell(tool) ? oneLineOf(input.description) : undefined,
		commandNames: isShell(tool) ? nameCommand?.(textOf(input.command) ?? '') : undefined,
		paths: tool === 'read' || editingTools.has(tool) ? pathsOf(input) : undefined,
		changesFiles: editingTools.has(tool),
		spawn: waitsFor.get(tool) === 'agents' ? spawnOf(input) : undefined,
	};
}

function dueWithin(tool: string, {timeout}: JsonObject): number | undefined {
	if (instantTools.has(tool)) return returnsWithin;
	// 1.x marks the start of a command.
	if (tool === 'bash') return bashStartsWithin;
	// 2.x does not, but ends a command at its timeout, so one that is pending after that never began.
	if (tool !== 'shell' || timeout === 0) return undefined;
	return (countOf(timeout) ?? defaultShellTimeout) + returnsWithin;
}

function pathsOf({filePath, path, patchText}: JsonObject): string[] | undefined {
	const file = textOf(filePath ?? path);
	return file ? [file] : filesInPatch(textOf(patchText) ?? '');
}

/** Ties a sub-agent's first prompt to the call that gave it. 2.x puts a line of its own before it. */
export const digestOfBrief = (text: unknown): Digest =>
	digest(textOf(text)?.replace(/^You are a subagent spawned by another session\.\n/, ''));

function spawnOf({prompt, description, subagent_type, agent}: JsonObject): Spawn {
	const [role, title] = [oneLineOf(subagent_type ?? agent), oneLineOf(description)];
	return {brief: digestOfBrief(prompt), role, title, name: undefined};
}

/** Returns the result, then what else it means. */
export function resultOf(toolCall: ToolCall, call: Digest): Action[] {
	const {tool, input, metadata, hasFailed, refusal} = toolCall;
	const result: Result = {type: 'result', call, failure: noDigest};
	if (refusal) {
		const decidedBy = refusal === 'rule' ? 'rule' : 'person';
		// A refusal is never the same failure as another.
		const refused: Result = {...result, failure: call, isRefused: true, decidedBy};
		return refusal === 'remark' ? [refused, {type: 'remark', kind: 'refusal'}] : [refused];
	}
	// A call that names no tool, or has bad arguments, is rewritten as one of `invalid` that completes.
	if (hasFailed || tool === 'invalid' || (isShell(tool) && metadata.exit)) {
		return [{...result, failure: digestOfCall(tool, input.command ?? input)}];
	}
	if (waitsFor.get(tool) === 'agents') {
		const isLaunch = metadata.background === true || metadata.status === 'running';
		const child = textOf(metadata.sessionId ?? metadata.sessionID);
		return [{...result, child, launch: isLaunch ? {kind: 'agent'} : undefined}];
	}
	if (tool !== 'todowrite' || !Array.isArray(input.todos)) return [result];
	return [result, {type: 'todos', todos: todosOf(input.todos, 'content')}];
}
