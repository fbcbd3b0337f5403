// Writes a synthetic Codex rollout, with only the fields that crew-top reads.
import {Session, timeAt, todoList} from './session.js';

export class Codex extends Session {
	#model;

	constructor({id, title, project, branch, model, start}) {
		super(id, project, start);
		this.#model = model;
		this.file = `codex/rollout-${id}.jsonl`;
		const header = {id, synthetic: true, cwd: this.folder, source: 'cli', git: {branch}};
		this.write(0, {type: 'session_meta', payload: header});
		this.prompt().#event(0, 'thread_name_updated', {thread_name: title});
	}

	prompt() {
		this.#event(0, 'task_started', {turn_id: this.nextId()});
		return this.write(0, {type: 'turn_context', payload: {model: this.#model}}).nudge();
	}

	/** The person types while a turn is running. */
	nudge() {
		return this.#event(0, 'user_message', {message: 'A synthetic prompt.'});
	}

	finish() {
		return this.#event(5, 'task_complete');
	}

	fail(cause) {
		return this.#event(5, 'task_complete', {error: {codex_error_info: cause}});
	}

	todos(titles, done) {
		return this.#call('update_plan', {plan: todoList(titles, done, 'step')}).result(0);
	}

	edit(file) {
		const input = `*** Begin Patch\n*** Update File: ${file}\n*** End Patch`;
		this.lastCall = this.nextId();
		this.#item(6, 'custom_tool_call', {call_id: this.lastCall, name: 'apply_patch', input});
		return this.result(1);
	}

	run(cmd) {
		return this.start(cmd).result(21);
	}

	/** Starts a command, which runs until `result`. */
	start(cmd) {
		return this.#call('exec_command', {cmd});
	}

	result(seconds) {
		this.#item(seconds, 'function_call_output', {call_id: this.lastCall});
		const {cached, fresh, output} = this.spend();
		const usage = {
			input_tokens: cached + fresh,
			cached_input_tokens: cached,
			output_tokens: output,
			total_tokens: cached + fresh + output,
		};
		const info = {last_token_usage: usage, model_context_window: 258_400};
		return this.#event(0, 'token_count', {info});
	}

	/** A reading of the account's five-hour usage window. */
	used(percent) {
		const primary = {used_percent: percent, window_minutes: 300, resets_at: timeAt('15:30') / 1000};
		return this.#event(0, 'token_count', {rate_limits: {primary}});
	}

	#call(name, input) {
		this.lastCall = this.nextId();
		const call = {call_id: this.lastCall, name, arguments: JSON.stringify(input)};
		return this.#item(6, 'function_call', call);
	}

	#event(seconds, type, fields) {
		return this.write(seconds, {type: 'event_msg', payload: {type, ...fields}});
	}

	#item(seconds, type, fields) {
		return this.write(seconds, {type: 'response_item', payload: {type, ...fields}});
	}
}
