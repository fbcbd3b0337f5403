// The shortest synthetic session of each coding agent that keeps transcripts, in its own place.

import fs from 'node:fs';
import path from 'node:path';
import * as copilot from './copilot.js';
import * as gemini from './gemini-chats.js';
import * as pi from './pi-sessions.js';
import * as qwen from './qwen-transcripts.js';
import * as codex from './rollouts.js';
import {transcript, transcriptPath} from './transcripts.js';

/** `begin` writes a session with one prompt and returns its file. `prompt` gives a later one's lines. */
export const agents = {
	'claude-code': {
		begin(place, id, cwd) {
			const {prompt} = transcript(id, {cwd});
			return place.write(transcriptPath(id, undefined, cwd), [prompt(0), prompt(0.5)]);
		},
		prompt: (minute) => [transcript().prompt(minute)],
	},
	codex: {
		begin: (place, id, cwd, day) =>
			place.write(codex.rolloutPath(id, day), [codex.header(0, id, {cwd}), ...codex.prompt(0)]),
		open: (place, id) => place.write(`home/codex/thread-writer-locks/${id}.lock`, ''),
		prompt: codex.prompt,
	},
	'copilot-cli': {
		begin(place, id, cwd) {
			return copilot.writeSession(place, [copilot.start(0, id, cwd), copilot.prompt(0)], id);
		},
		open: (place, id) => place.write('home/.copilot/open-sessions-state.json', `{"${id}": {}}`),
		prompt: copilot.prompt,
	},
	'gemini-cli': {
		begin(place, id, cwd) {
			const slug = path.basename(cwd);
			const marker = `${gemini.store(slug)}/.project_root`;
			if (!fs.existsSync(place.at(marker))) place.write(marker, cwd);
			return place.write(gemini.chatPath(id, slug), [gemini.header(0, id), ...gemini.prompt(0)]);
		},
		prompt: gemini.prompt,
	},
	pi: {
		begin: (place, id, cwd) =>
			place.write(pi.sessionPath(id, cwd), [pi.header(0, id, {cwd}), pi.prompt(0)]),
		prompt: (minute) => [pi.prompt(minute)],
	},
	'qwen-code': {
		begin(place, id, cwd) {
			const {prompt} = qwen.transcript(id, {cwd});
			return place.write(qwen.chatPath(id, cwd), [prompt(0), prompt(0.5)]);
		},
		prompt: (minute) => [qwen.main.prompt(minute)],
	},
};
