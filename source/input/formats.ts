import {autocode} from '../harnesses/autocode/index.ts';
import {brainfile} from '../harnesses/brainfile/index.ts';
import {crewEvents} from '../harnesses/crew-events/index.ts';
import {crewRecord} from '../harnesses/crew-record/index.ts';
import {dinostack} from '../harnesses/dinostack/index.ts';
import type {Format} from '../parsing/format.ts';
import {claudeCode} from '../programs/claude-code/index.ts';
import {codex} from '../programs/codex/index.ts';
import {copilotCli} from '../programs/copilot-cli/index.ts';
import {geminiCli} from '../programs/gemini-cli/index.ts';
import {opencode} from '../programs/opencode/index.ts';
import {pi} from '../programs/pi/index.ts';
import {opentelemetry} from '../telemetry/index.ts';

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
