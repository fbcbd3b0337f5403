// Every program that the suite runs, with its scenarios. A new program needs one line here.
import {claudeCode} from './programs/claude-code.js';
import {codex} from './programs/codex.js';
import {copilotCli} from './programs/copilot-cli.js';
import {geminiCli} from './programs/gemini-cli.js';
import {kiloCli} from './programs/kilo-cli.js';
import {ohMyPi} from './programs/oh-my-pi.js';
import {opencode, opencode2} from './programs/opencode.js';
import {pi} from './programs/pi.js';
import {qwenCode} from './programs/qwen-code.js';
import * as claudeCodeScenarios from './scenarios/claude-code.js';
import * as codexScenarios from './scenarios/codex.js';
import * as copilotCliScenarios from './scenarios/copilot-cli.js';
import * as geminiCliScenarios from './scenarios/gemini-cli.js';
import * as kiloCliScenarios from './scenarios/kilo-cli.js';
import * as ohMyPiScenarios from './scenarios/oh-my-pi.js';
import * as opencodeScenarios from './scenarios/opencode.js';
import * as piScenarios from './scenarios/pi.js';
import * as qwenCodeScenarios from './scenarios/qwen-code.js';
import {ssh} from './ssh/scenarios.js';

export const programs = [
	{...claudeCode, scenarios: claudeCodeScenarios.scenarios},
	{...codex, scenarios: codexScenarios.scenarios},
	{...copilotCli, scenarios: copilotCliScenarios.scenarios},
	{...pi, scenarios: piScenarios.scenarios},
	{...ohMyPi, scenarios: ohMyPiScenarios.scenarios},
	{...geminiCli, scenarios: geminiCliScenarios.scenarios},
	{...opencode, scenarios: opencodeScenarios.scenarios},
	{...opencode2, scenarios: opencodeScenarios.scenariosOfVersion2},
	{...kiloCli, scenarios: kiloCliScenarios.scenarios},
	{...qwenCode, scenarios: qwenCodeScenarios.scenarios},
	ssh,
];
