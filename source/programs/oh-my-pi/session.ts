// The lines are pi's, with more types. A sub-agent writes `<its parent's file name>/<its name>.jsonl`.
import path from 'node:path';
import {fieldsOf, listOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject, LogKind} from '../../parsing/format.ts';
import {withoutGz} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import type {Digest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Action, Call, ItemStatus, Thread, Todo, TrackingEvent} from '../../tracking/events.ts';
import {threadByName} from '../pi/children.ts';
import type {Line, Message} from '../pi/lines.ts';
import {lineTypes, SessionParser} from '../pi/session.ts';
import {headerOf, isTitleLine} from './header.ts';

const ownTypes = new Set<unknown>(['title_change', 'session_init', 'model_usage', 'custom']);

export const session: LogKind<TrackingEvent> = {
	shape: 'lines',
	resumes: true,
	recognises: isTitleLine,
	open(sink, disk) {
		const parser = new Parser('oh-my-pi', sink, disk);
		// The title line is passed over: it has only the latest name, and `title_change` has each in turn.
		return (line) => {
			if (lineTypes.has(line.type) || ownTypes.has(line.type)) parser.parse(line);
		};
	},
};

class Parser extends SessionParser {
	/** The file is sometimes written anew without some lines, which moves the rest. */
	protected override keyOf(line: Line): string | number {
		return textOf(line.id) ?? super.keyOf(line);
	}

	/** The line has `provider/model`. */
	protected override modelIn({model}: Line): string | undefined {
		return textOf(model)?.replace(/^[^/]*\//, '');
	}

	protected override childIn(file: string, header: Line): Thread | undefined {
		const stem = path.dirname(file);
		if (!/\/\d{4}-[^/]*Z_/.test(stem)) return undefined;
		const parentFile = `${stem}.jsonl`;
		const isPacked = this.disk.modifiedAt(parentFile) === undefined;
		const parent = headerOf(isPacked ? `${parentFile}.gz` : parentFile, this.disk);
		// A fork gets a copy of its original's folder. The sub-agents in that ran before it began.
		if (timeOf(header.timestamp) < (timeOf(textOf(parent.timestamp)) ?? 0)) {
			this.state.forkedAt = Infinity;
		}
		const name = path.parse(withoutGz(file)).name;
		return {
			program: this.state.thread.program,
			session: textOf(parent.id) ?? threadByName(parentFile).session,
			folder: textOf(parent.cwd ?? header.cwd),
			subagent: {
				id: String(header.id),
				kind: /^__advisor(\.|$)/.test(name) ? 'internal' : 'agent',
				name,
			},
		};
	}

	protected override callsIn(blocks: readonly JsonObject[], response: Digest): Call[] {
		return super.callsIn(blocks, response).map((call, index) => {
			if (call.tool === 'task') return {...call, waitsFor: 'agents'};
			if (call.tool !== 'bash') return call;
			const {command} = fieldsOf(blocks[index]?.arguments);
			return {...call, commandNames: this.sink.nameCommand?.(textOf(command) ?? '')};
		});
	}

	protected override readOtherLine(line: Line): void {
		super.readOtherLine(line);
		const {thread} = this.state;
		const {type, customType} = line;
		if (thread.subagent) {
			if (type !== 'session_init') return;
			this.state.thread = {...thread, subagent: {...thread.subagent, role: oneLineOf(line.agent)}};
		} else if (type === 'title_change') this.#addName(line.title, line.source);
		// The line that named a fork is among its copies, which are not read.
		else if (type === 'session' && line.parentSession) this.#addName(line.title, line.titleSource);
		else if (customType === 'session_exit') this.events.add({type: 'close'});
		else if (customType === 'async-result') this.events.add({type: 'wake'});
		else if (customType === 'skill-prompt' && line.attribution === 'user') {
			this.readPrompt({role: 'user'});
		}
	}

	/** The program also writes to the model in a person's role. */
	protected override readPrompt(message: Message): void {
		if (message.attribution !== 'agent' || this.state.thread.subagent) super.readPrompt(message);
		else this.events.add({type: 'wake'});
	}

	protected override actionsIn(result: Message): Action[] {
		const actions = super.actionsIn(result);
		if (result.isError !== true) return [...actions, ...effectsOf(result)];
		if (!textOf(listOf(result.content)[0]?.text)?.startsWith('Tool call denied by user'))
			return actions;
		return actions.map((action) =>
			action.type === 'result'
				? {...action, failure: undefined, isRefused: true, decidedBy: 'person'}
				: action,
		);
	}

	#addName(title: unknown, source: unknown): void {
		const name = oneLineOf(title);
		if (name) this.events.add({type: 'name', name, isGenerated: source !== 'user'});
	}
}

function effectsOf({toolName, details}: Message): Action[] {
	const {phases, type, complete, status} = fieldsOf(details);
	if (toolName === 'todo' && Array.isArray(phases)) {
		return [
			{type: 'todos', todos: listOf(phases).flatMap(({tasks}) => listOf(tasks).flatMap(todoOf))},
		];
	}
	// A sub-agent ends by handing in its result. With a list of types it hands in only a part.
	if (toolName !== 'yield' || (Array.isArray(type) && complete !== true)) return [];
	return [{type: 'end', ending: status === 'aborted' ? 'failed' : 'finished'}];
}

const statuses: readonly ItemStatus[] = ['pending', 'in_progress', 'blocked', 'completed'];

/** An abandoned item is left out. */
function todoOf({content, status: word}: JsonObject): Todo[] {
	const title = textOf(content);
	const status = statuses.find((each) => each === word);
	return title && status ? [{title, status}] : [];
}
