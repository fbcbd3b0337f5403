// Synthetic Claude Code transcripts. Their lines average 1 KB, as real ones do.
import fs from 'node:fs';
import path from 'node:path';
import {createRandom} from './random.js';

const random = createRandom();
const code = 'const value = compute(input); // "quoted" text\n'.repeat(100);
const text = (length) => code.slice(0, length);

export const transcriptFolder = (claudeHome, project) =>
	path.join(claudeHome, 'projects', project.replace(/[^a-z\d]/gi, '-'));

/** Writes one session that ends at about `end`. */
export function writeTranscript(folder, shape) {
	const sessionId = random.uuid();
	const lines = turnLines(sessionId, shape);
	const file = path.join(folder, `${sessionId}.jsonl`);
	fs.mkdirSync(folder, {recursive: true});
	fs.writeFileSync(file, lines.join(''));
	fs.utimesSync(file, new Date(shape.end), new Date(shape.end));
	return {file, sessionId, bytes: fs.statSync(file).size, lines: lines.length};
}

export function turnLines(sessionId, {project, turns, end, pace = 3000}) {
	const entries = Array.from({length: turns}, turn).flat();
	let parentUuid = null;
	return entries.map((entry, index) => {
		const row = {
			parentUuid,
			isSidechain: false,
			...entry,
			uuid: random.uuid(),
			timestamp: new Date(
				end - (entries.length - index) * pace + random.below(pace / 2),
			).toISOString(),
			userType: 'external',
			entrypoint: 'cli',
			cwd: project,
			sessionId,
			version: '2.1.200',
			gitBranch: 'main',
		};
		parentUuid = row.uuid;
		return `${JSON.stringify(row)}\n`;
	});
}

function turn() {
	return [
		{type: 'user', message: {role: 'user', content: text(200)}},
		...Array.from({length: 15}, toolCall).flat(),
		...response('end_turn', [{type: 'text', text: text(300)}]),
		{type: 'system', subtype: 'turn_duration'},
	];
}

function toolCall() {
	const id = `toolu_01${random.hex(22)}`;
	const name = random.pick(['Read', 'Bash', 'Edit', 'Grep']);
	const output = text(random.below(800));
	return [
		...response('tool_use', [
			{type: 'thinking', thinking: text(300)},
			{type: 'tool_use', id, name, input: {command: text(80)}},
		]),
		{
			type: 'user',
			message: {role: 'user', content: [{type: 'tool_result', tool_use_id: id, content: output}]},
			toolUseResult: {stdout: output},
		},
	];
}

/** Each block of a response has a line of its own. */
function response(stopReason, blocks) {
	const id = random.hex(22);
	const written = random.below(3000);
	return blocks.map((block) => ({
		type: 'assistant',
		requestId: `req_01${id}`,
		message: {
			model: 'claude-opus-5',
			id: `msg_01${id}`,
			type: 'message',
			role: 'assistant',
			content: [block],
			stop_reason: stopReason,
			stop_sequence: null,
			usage: {
				input_tokens: 3,
				cache_creation_input_tokens: written,
				cache_read_input_tokens: 20_000 + written,
				output_tokens: 90,
				service_tier: 'standard',
				cache_creation: {ephemeral_1h_input_tokens: written, ephemeral_5m_input_tokens: 0},
			},
		},
	}));
}
