// One synthetic Claude Code transcript, in the proportions of 911 recorded lines from six sessions:
//
//   lines      29% calls, 29% results, 14% text, 6% thinking, 8% attachments, 6% prompts, 8% other
//   sizes      820 bytes a line, and 42 JSON values a kilobyte
//   responses  260 a megabyte, of 2.3 lines each
//   faults     5% of calls fail, and 1% of lines are dated before the line above
import {random, text, title} from './text.js';
import {Tools} from './tools.js';

const second = 1000;
const callsPerResponse = {1: 70, 2: 14, 3: 8, 4: 5, 6: 3};
const models = ['claude-opus-4-7', 'claude-sonnet-4-5-20250929', 'claude-haiku-4-5-20251001'];

export class Transcript {
	/** Those that `take` has not yet returned. */
	#rows = [];
	#parentUuid = null;
	#promptId;
	#model = random.pick(models);
	#tools;

	/** `now` is the time of the latest line. A sub-agent has an `agentId`. */
	constructor({project, now = 0, sessionId = random.uuid(), agentId}) {
		Object.assign(this, {project, now, sessionId, agentId});
		this.subagents = [];
		this.#tools = new Tools(project);
	}

	/** The lines since the last call, with their times moved by `shift`. */
	take(shift = 0) {
		return this.#rows.splice(0).map((row) => {
			const timestamp = 'timestamp' in row ? new Date(row.timestamp + shift) : undefined;
			return `${JSON.stringify({...row, timestamp})}\n`;
		});
	}

	/** A prompt, some responses that call tools, whatever `meanwhile` adds, and an answer. */
	turn({responses = 1 + random.below(9), meanwhile} = {}) {
		this.now += 10 * second + random.below(100 * second);
		const began = this.now;
		this.prompt();
		this.work(responses);
		meanwhile?.();
		this.answer();
		const durationMs = this.now - began;
		if (random.chance(0.3)) this.#add('system', {subtype: 'turn_duration', durationMs});
		if (random.chance(0.7)) this.#note('last-prompt', {lastPrompt: text()});
	}

	name(aiTitle) {
		this.#note('ai-title', {aiTitle});
	}

	prompt(content = text()) {
		this.#promptId = random.uuid();
		if (!this.agentId) this.#notesBeforePrompt();
		this.#user(content);
		if (random.chance(0.7)) this.#user([{type: 'text', text: text()}], {isMeta: true});
		this.#attach({type: 'task_reminder', content: [], itemCount: 0});
	}

	work(responses) {
		for (let count = 0; count < responses; count++) {
			const length = Number(random.weighted(callsPerResponse));
			const calls = this.call(Array.from({length}, () => this.#tools.next()));
			for (const call of calls) this.result(call, call.name === 'Bash' && random.chance(0.15));
		}
	}

	/** Runs sub-agents side by side, each for so many responses. */
	delegate(count, responses) {
		const spawns = Array.from({length: count}, () => ({
			name: 'Agent',
			input: {description: title(), subagent_type: 'general-purpose', prompt: text()},
			outcome: {status: 'completed', agentId: `a${random.hex(16)}`},
		}));
		const runs = this.call(spawns).map((call) => {
			const subagent = new Transcript({...this, agentId: call.outcome.agentId});
			subagent.prompt(call.input.prompt);
			subagent.work(responses);
			subagent.answer();
			return {call, subagent};
		});
		for (const {call, subagent} of runs.sort((a, b) => a.subagent.now - b.subagent.now)) {
			this.subagents.push(subagent);
			this.now = Math.max(this.now, subagent.now);
			this.result(call);
		}
	}

	/** One response that makes these calls. Returns them with their ids. */
	call(wanted) {
		const calls = wanted.map((call) => ({...call, id: `toolu_01${random.hex(22)}`}));
		const caller = {type: 'direct'};
		this.#respond('tool_use', [
			...(random.chance(0.6) ? [{type: 'text', text: text()}] : []),
			...calls.map(({id, name, input}) => ({type: 'tool_use', id, name, input, caller})),
		]);
		return calls;
	}

	result({id, outcome}, hasFailed = false) {
		this.now += random.below(400);
		const failure = hasFailed && {is_error: true};
		this.#user([{tool_use_id: id, type: 'tool_result', content: text(), ...failure}], {
			toolUseResult: this.agentId ? undefined : outcome,
			sourceToolAssistantUUID: this.#parentUuid,
		});
		if (random.chance(0.22)) this.#attach(hookOf(id));
	}

	answer() {
		this.#respond('end_turn', [{type: 'text', text: text()}]);
	}

	/** Each block has a line of its own. A sub-agent's lines have no final usage until the last. */
	#respond(stopReason, visible) {
		const thinking = {type: 'thinking', thinking: '', signature: random.hex(12)};
		const blocks = random.chance(0.26) ? [thinking, ...visible] : visible;
		const id = random.hex(22);
		const usage = usageOf(random.below(3000), 20 + random.below(600));
		this.now += second + random.below(8 * second);
		for (const block of blocks) {
			const isFinal = !this.agentId || block === blocks.at(-1);
			this.now += random.below(600);
			const message = {
				model: this.#model,
				id: `msg_01${id}`,
				type: 'message',
				role: 'assistant',
				content: [block],
				stop_reason: isFinal ? stopReason : null,
				stop_sequence: null,
				stop_details: null,
				usage: isFinal ? usage.final : usage.early,
			};
			this.#add('assistant', {message, requestId: `req_01${id}`});
		}
	}

	#notesBeforePrompt() {
		const messageId = this.#promptId;
		const snapshot = {messageId, trackedFileBackups: {}};
		this.#note('permission-mode', {permissionMode: 'default'});
		this.#note('file-history-snapshot', {messageId, snapshot, isSnapshotUpdate: false});
		if (random.chance(0.25)) return;
		this.#note('queue-operation', {operation: 'enqueue', timestamp: this.now, content: text()});
		this.#note('queue-operation', {operation: 'dequeue', timestamp: this.now});
	}

	#user(content, fields) {
		this.#add('user', {promptId: this.#promptId, message: {role: 'user', content}, ...fields});
	}

	#attach(attachment) {
		const lag = random.chance(0.15) ? 1 + random.below(50) : 0;
		this.#add('attachment', {attachment}, this.now - lag);
	}

	/** A line that is no part of the conversation. */
	#note(type, fields) {
		this.#rows.push({type, ...fields, sessionId: this.sessionId});
	}

	#add(type, fields, timestamp = this.now) {
		const uuid = random.uuid();
		this.#rows.push({
			parentUuid: this.#parentUuid,
			isSidechain: this.agentId !== undefined,
			agentId: this.agentId,
			...fields,
			type,
			uuid,
			timestamp,
			userType: 'external',
			entrypoint: 'cli',
			cwd: this.project,
			sessionId: this.sessionId,
			version: '2.1.114',
			gitBranch: 'main',
		});
		this.#parentUuid = uuid;
	}
}

const hookOf = (toolUseID) => ({
	type: 'hook_success',
	hookName: 'PostToolUse',
	toolUseID,
	hookEvent: 'PostToolUse',
	content: '',
	stdout: text(),
	stderr: '',
	exitCode: 0,
	command: 'true',
	durationMs: random.below(200),
});

function usageOf(written, output) {
	const counts = {
		input_tokens: 6,
		cache_creation_input_tokens: written,
		cache_read_input_tokens: 20_000 + written,
		output_tokens: output,
		cache_creation: {ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0},
	};
	const plain = {...counts, service_tier: 'standard', inference_geo: ''};
	const detail = {
		server_tool_use: {web_search_requests: 0, web_fetch_requests: 0},
		iterations: [{...counts, type: 'message'}],
		speed: 'standard',
	};
	// Only some releases write the detail.
	return {
		early: {...plain, output_tokens: 4},
		final: {...plain, ...(random.chance(0.55) && detail)},
	};
}
