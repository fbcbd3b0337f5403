import {claudeCode} from './claude-code/index.ts';
import {codex} from './codex/index.ts';
import {copilotCli} from './copilot-cli/index.ts';
import type {ProgramFormat} from './declaration.ts';
import {geminiCli} from './gemini-cli/index.ts';
import {kiloCli} from './kilo-cli/index.ts';
import {opencode} from './opencode/index.ts';
import {pi} from './pi/index.ts';

/** Every coding agent that crew-top reads. */
export const programs: readonly ProgramFormat[] = [
	claudeCode,
	codex,
	pi,
	geminiCli,
	copilotCli,
	opencode,
	kiloCli,
];
