// For a program whose requests name no agent: the log that holds the prompt says whose it is.
import fs from 'node:fs';
import path from 'node:path';
import {poll} from '../waiting.js';
import {keywordPattern} from './server.js';

/**
 * Gives `api`'s requests an `agentId`. The logs lie under `folder` in the home folder, and each
 * one's first line has the id in `idField`, or in the first of several that it has.
 * `promptLine` matches the lines that hold prompts.
 */
export function withLoggedAgent(api, {folder, idField, promptLine}) {
	function agentThatWasTold(keyword) {
		const root = path.join(process.env.HOME, folder);
		const names = fs.existsSync(root) ? fs.readdirSync(root, {recursive: true}) : [];
		const log = names
			.filter((name) => name.endsWith('.jsonl'))
			.map((name) => fs.readFileSync(path.join(root, name), 'utf8').split('\n'))
			.find((lines) => lines.some((line) => promptLine.test(line) && line.includes(keyword)));
		const first = log ? JSON.parse(log[0]) : {};
		return [idField]
			.flat()
			.map((field) => first[field])
			.find(Boolean);
	}

	async function read(request, body) {
		const asked = api.read(request, body);
		const keyword = asked?.history
			.flatMap(({prompt}) => prompt?.match(keywordPattern) ?? [])
			.at(-1);
		return keyword ? {...asked, agentId: await poll(() => agentThatWasTold(keyword), 2000)} : asked;
	}

	return {...api, read};
}
