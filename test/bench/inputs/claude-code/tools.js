// Synthetic tool calls. Each gives the `input` of the call and the `outcome` that its result records.
import {random, text, title} from './text.js';

/** How many calls of each kind the recordings hold. Rare tools count with the one most like them. */
const weights = {
	Bash: 79,
	Read: 44,
	Edit: 28,
	Grep: 29,
	TaskUpdate: 21,
	TodoWrite: 15,
	WebFetch: 15,
	Write: 9,
};

const todosPerList = 6;
const statusOfTodo = (index, current) =>
	index < current ? 'completed' : index === current ? 'in_progress' : 'pending';

/** One agent's calls, with the todos and tasks that they keep. */
export class Tools {
	#folder;
	#todos = [];
	#todoWrites = 0;
	#tasks = 0;
	#taskUpdates = 0;

	constructor(project) {
		this.#folder = `${project}/${random.hex(4)}`;
	}

	next() {
		const name = random.weighted(weights);
		const hasOpenTask = this.#taskUpdates < 2 * this.#tasks;
		return this.#call(name === 'TaskUpdate' && !hasOpenTask ? 'TaskCreate' : name);
	}

	#call(name) {
		const filePath = `${this.#folder}/${random.below(40)}.ts`;
		const calls = {
			Bash: () => ({
				input: {command: text(), description: title()},
				outcome: {stdout: text(), stderr: '', interrupted: false, isImage: false},
			}),
			Read: () => ({
				input: {file_path: filePath},
				outcome: {
					type: 'text',
					file: {filePath, content: text(), numLines: 90, startLine: 1, totalLines: 90},
				},
			}),
			Edit: () => ({
				input: {replace_all: false, file_path: filePath, old_string: text(), new_string: text()},
				outcome: {filePath, oldString: text(), newString: text(), structuredPatch: []},
			}),
			Write: () => ({
				input: {file_path: filePath, content: text()},
				outcome: {type: 'create', filePath, content: text(), structuredPatch: []},
			}),
			Grep: () => ({input: {pattern: text()}, outcome: {filenames: [filePath], numFiles: 1}}),
			WebFetch: () => ({
				input: {url: `https://example.com/${random.hex(4)}`, prompt: text()},
				outcome: {code: 200, result: text()},
			}),
			TodoWrite: () => this.#writeTodos(),
			TaskCreate: () => this.#createTask(),
			TaskUpdate: () => this.#updateTask(),
		};
		return {name, ...calls[name]()};
	}

	/** Finishes one todo, or begins a new list. */
	#writeTodos() {
		const current = this.#todoWrites++ % (todosPerList + 1);
		const oldTodos = this.#todos;
		this.#todos = Array.from({length: todosPerList}, (_, index) => {
			const content = current === 0 ? title() : oldTodos[index].content;
			return {content, status: statusOfTodo(index, current), activeForm: content};
		});
		return {input: {todos: this.#todos}, outcome: {oldTodos, newTodos: this.#todos}};
	}

	#createTask() {
		const subject = title();
		return {
			input: {subject, description: text(), activeForm: subject},
			outcome: {task: {id: String(++this.#tasks), subject}},
		};
	}

	/** Each task is begun, and then finished. */
	#updateTask() {
		const taskId = String(Math.floor(this.#taskUpdates / 2) + 1);
		const status = this.#taskUpdates++ % 2 === 0 ? 'in_progress' : 'completed';
		return {
			input: {taskId, status},
			outcome: {success: true, taskId, updatedFields: ['status'], statusChange: {to: status}},
		};
	}
}
