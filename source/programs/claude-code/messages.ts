// `user` and `assistant` lines, whether they stand by themselves or inside a `progress` line.

import path from 'node:path';
import type {EventWriter} from '../../parsing/event-writer.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest} from '../../store/digest.ts';
import type {Origin} from '../../timeline/vocabulary.ts';
import {type Action, finished, type Thread, type Usage} from '../../tracking/events.ts';
import {program} from './discovery.ts';
import {type AssistantLine, blocksIn, textIn, type UserLine} from './lines.ts';
import {failureOf} from './notices.ts';
import {Queue} from './queue.ts';
import {briefOf, isExit, notificationsIn, speakerOf} from './speakers.ts';
import {hasWords, Tools} from './tools.ts';
import {isRepeat, usageOf} from './usage.ts';

/** The model of a message that Claude Code made up itself. */
const madeUp = '<synthetic>';

const lastStops = new Set<unknown>(['end_turn', 'stop_sequence', 'refusal']);

export class Messages {
	readonly tools: Tools;
	readonly queue: Queue;
	readonly #events: EventWriter;
	readonly #root: string | undefined;
	readonly #state: {lastUsages: readonly Usage[]};

	constructor(events: EventWriter, memory: Origin & Memory) {
		this.#root = program.rootOf(path.resolve(memory.file.path));
		this.tools = new Tools(memory);
		this.queue = new Queue(memory);
		this.#events = events;
		this.#state = memory.remember('messages', {lastUsages: []});
	}

	user(line: UserLine, thread: Thread): void {
		const text = textIn(line.message.content);
		const hasResults = this.results(line, thread);
		const speaker = speakerOf(text, hasResults ? {} : line);
		if (!hasResults || speaker === 'interrupt') {
			this.#state.lastUsages = [];
			for (const action of this.#actionsOf(line, text, thread)) this.#events.add(action);
		} else if (line.toolEndsTurn) this.#events.add(finished);
		else if (speaker === 'person' && text && text !== 'Tool loaded.' && !line.isMeta) {
			const errors = blocksIn(line.message.content).filter((block) => block.is_error);
			// A refusal that holds the words has been counted with its result.
			if (errors.some(hasWords)) return;
			this.#events.add({type: 'remark', kind: errors.length > 0 ? 'refusal' : 'approval'});
		}
	}

	/** Returns whether the line has any. */
	results(line: UserLine, thread: Thread): boolean {
		const blocks = blocksIn(line.message.content).filter(({type}) => type === 'tool_result');
		for (const block of blocks) {
			const actions = this.tools.result(block, line);
			this.#addOfCall(thread, `result ${textOf(block.tool_use_id)}`, actions);
		}
		return blocks.length > 0;
	}

	assistant(line: AssistantLine, thread: Thread): void {
		const events = this.#events;
		const {content, model, stop_reason: stop} = line.message;
		if (line.isApiErrorMessage)
			for (const action of failureOf(line, this.#root)) events.add(action);
		if (line.isApiErrorMessage || model === madeUp) return;
		this.queue.forgetDelivered();
		if (!this.calls(line, thread)) {
			// Every line of a response may carry its stop reason, even the thinking before the text.
			const hasText = typeof content === 'string' || blocksIn(content).some(isText);
			events.add({
				type: 'output',
				response: responseOf(line),
				mayEnd: hasText && stop !== 'tool_use',
			});
			if (hasText && lastStops.has(stop)) events.add(finished);
		}
		this.usage(line);
	}

	/** Returns whether the line has any. */
	calls(line: AssistantLine, thread: Thread): boolean {
		const blocks = blocksIn(line.message.content).filter(({type}) => type === 'tool_use');
		for (const block of blocks) {
			const actions = this.tools.call(block, responseOf(line), thread.subagent !== undefined);
			this.#addOfCall(thread, `call ${textOf(block.id)}`, actions);
		}
		return blocks.length > 0;
	}

	usage(line: AssistantLine): void {
		if (line.message.model === madeUp) return;
		const usages = usageOf(line.message, responseOf(line));
		if (isRepeat(usages, this.#state.lastUsages)) return;
		for (const usage of usages) this.#events.add(usage);
		this.#state.lastUsages = usages;
	}

	/** A sub-agent's call may stand in its own file and in its parent's, under different line ids. */
	#addOfCall({subagent}: Thread, name: string, actions: readonly Action[]): void {
		for (const [index, action] of actions.entries()) {
			if (subagent) this.#events.addAs(digest(`${subagent.id} ${name} ${index}`), action);
			else this.#events.add(action);
		}
	}

	#actionsOf(line: JsonObject, text: string, {subagent}: Thread): Action[] {
		const brief: Action | undefined = subagent && {type: 'brief', text: briefOf(text)};
		switch (speakerOf(text, line)) {
			case 'person':
				if (brief && !line.origin) return [brief];
				return [{type: 'prompt', joinsTurn: false, typedAt: this.queue.typedAt(text)}];
			case 'interrupt':
				return [{type: 'end', ending: 'interrupted'}];
			case 'command':
				return [brief ?? {type: isExit(text) ? 'close' : 'command'}];
			case 'command output':
				return [{type: 'command-output'}];
			case 'parent':
				return brief ? [brief] : [];
			case 'plan hand-over':
				return [{type: 'wake', isPlanHandOver: true}];
			case 'automatic':
				return [...notificationsIn(text), brief ?? {type: 'wake'}];
			case 'generated':
				return notificationsIn(text);
		}
	}
}

const isText = ({type}: JsonObject): boolean => type === 'text';

const responseOf = (line: AssistantLine): Digest => digest(line.message.id || textOf(line.uuid));
