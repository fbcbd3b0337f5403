// A sub-agent's tokens were spent even if its session's file is gone.
import {expect, test} from 'vitest';
import {snapshot} from '../support/command.ts';
import * as gemini from '../support/gemini-chats.js';
import * as pi from '../support/pi-sessions.js';
import {scratch} from '../support/scratch.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

test('the sub-agents of Claude Code, Gemini CLI and pi are found with no parent', () => {
	const place = scratch();
	const cwd = place.folder;
	const claude = transcript('s1', {agentId: 'a1', cwd});
	place.write(transcriptPath('s1', 'a1', cwd), [claude.prompt(0), claude.answer(1)]);
	place.write(`${gemini.store()}/.project_root`, cwd);
	place.write(gemini.subagentPath('g1'), [
		gemini.header(0, 'g1', 'subagent'),
		...gemini.prompt(0),
		...gemini.reply(1),
	]);
	const child = pi.sessionPath('p1', cwd).replace('.jsonl', '/r1/run-0/session.jsonl');
	place.write(child, [pi.header(0, 'p2', {cwd}), pi.prompt(0), pi.reply(1)]);
	const {agents, tokens, nudges} = snapshot(['--since', 'all'], {place});
	expect(agents.map(({program}) => program).sort()).toEqual(['claude-code', 'gemini-cli', 'pi']);
	expect([tokens.output, nudges.total]).toEqual([30, 0]);
});
