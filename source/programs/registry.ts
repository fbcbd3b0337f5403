import {claudeCode} from './claude-code/index.ts';
import {codex} from './codex/index.ts';
import {copilotCli} from './copilot-cli/index.ts';
import type {ProgramFormat} from './declaration.ts';
import {geminiCli} from './gemini-cli/index.ts';
import {kiloCli} from './kilo-cli/index.ts';
import {ohMyPi} from './oh-my-pi/index.ts';
import {opencode} from './opencode/index.ts';
import {pi} from './pi/index.ts';
import {qwenCode} from './qwen-code/index.ts';

/** Every coding agent that crew-top reads. */
export const programs: readonly ProgramFormat[] = [
	// It comes first, because its lines have every field by which Claude Code's are recognised.
	qwenCode,
	claudeCode,
	codex,
	pi,
	ohMyPi,
	geminiCli,
	copilotCli,
	opencode,
	kiloCli,
];
