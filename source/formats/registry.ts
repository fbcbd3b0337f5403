import type {Format} from '../parsing/format.ts';
import {autocode} from './autocode/index.ts';
import {brainfile} from './brainfile/index.ts';
import {claudeCode} from './claude-code/index.ts';
import {codex} from './codex/index.ts';
import {copilotCli} from './copilot-cli/index.ts';
import {crewEvents} from './crew-events/index.ts';
import {crewRecord} from './crew-record/index.ts';
import {dinostack} from './dinostack/index.ts';
import {geminiCli} from './gemini-cli/index.ts';
import {opencode} from './opencode/index.ts';
import {opentelemetry} from './opentelemetry/index.ts';
import {pi} from './pi/index.ts';

/** In the order in which they are asked whether they recognise a file. */
export const formats: readonly Format[] = [
	claudeCode,
	codex,
	opentelemetry,
	pi,
	geminiCli,
	copilotCli,
	opencode,
	autocode,
	brainfile,
	dinostack,
	crewEvents,
	crewRecord,
];
