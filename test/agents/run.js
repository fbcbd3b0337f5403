// npm run test:agents [-- options] [program or scenario…]. docs/real-agents.md describes the suite.
import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';
import {programs} from './catalogue.js';
import {install} from './install.js';
import {isolationProblem, spawnIsolated} from './isolation.js';
import {isRight, printOutcome, printTotals} from './report.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

function refuse(message, status) {
	console.error(message);
	process.exit(status);
}

function readArguments() {
	const text = (value) => ({type: 'string', default: value});
	const agents = programs.filter((program) => program.package);
	const versions = Object.fromEntries(agents.map(({name, version}) => [name, text(version)]));
	const options = {...versions, jobs: text('3'), record: {type: 'string'}};
	try {
		return parseArgs({options, allowPositionals: true});
	} catch (error) {
		return refuse(error.message, 2);
	}
}

/** Naming no program means all of them, and the same goes for scenarios. */
function choose(names) {
	const all = programs.flatMap((program) =>
		Object.keys(program.scenarios).map((scenario) => ({program, scenario})),
	);
	const programNames = programs.map(({name}) => name);
	const scenarioNames = [...new Set(all.map(({scenario}) => scenario))];
	const allows = (known, name) => names.includes(name) || !known.some((it) => names.includes(it));
	const chosen = all.filter(
		({program, scenario}) => allows(programNames, program.name) && allows(scenarioNames, scenario),
	);
	const known = [...programNames, ...scenarioNames];
	if (chosen.length > 0 && names.every((name) => known.includes(name))) return chosen;
	const lines = programs.map(({name, scenarios}) => `${name}: ${Object.keys(scenarios).join(' ')}`);
	return refuse(`"${names.join(' ')}" matches no scenario. There are:\n${lines.join('\n')}`, 2);
}

/** The coding agent that a scenario runs. Most of those of ssh run none. */
const agentOf = ({program, scenario}) => (program.package ? program : program.agents[scenario]);

function crewTopBinary() {
	if (process.env.CREW_TOP) return path.resolve(process.env.CREW_TOP);
	execFileSync('npm', ['run', '-s', 'build'], {cwd: here('../..'), stdio: 'inherit'});
	return here('../../bin/crew-top.js');
}

/** Each scenario has namespaces and a scratch folder of its own, and sends back its outcome in a file. */
async function play({program, scenario}, {binary, copy, record}) {
	const began = Date.now();
	const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agents-')));
	const recording = record && path.resolve(record, program.name, scenario);
	const order = JSON.stringify({program: program.name, scenario, binary, recording});
	const place = {folder, programs: copy?.programs, stdio: ['ignore', 'inherit', 'inherit']};
	const child = spawnIsolated([process.execPath, here(program.player ?? 'play.js'), order], place);
	// Codex's daemon copies 400 MB into the folder, so an interrupted run must not leave it behind.
	const cleanUp = () => {
		child.kill('SIGKILL');
		fs.rmSync(folder, {recursive: true, force: true, maxRetries: 5});
	};
	process.once('exit', cleanUp);
	await once(child, 'exit');
	const file = path.join(folder, 'outcome.json');
	const outcome = fs.existsSync(file)
		? JSON.parse(fs.readFileSync(file, 'utf8'))
		: {checks: [], error: 'The scenario ended without an outcome.'};
	process.off('exit', cleanUp);
	cleanUp();
	const label = program.package ? `${program.name} ${copy.version}` : program.name;
	return {...outcome, program: label, scenario, duration: Date.now() - began};
}

const {values, positionals} = readArguments();
const queue = choose(positionals);
const jobs = Number(values.jobs);
if (!Number.isInteger(jobs) || jobs < 1) refuse('--jobs takes a whole number, 1 or more.', 2);
const problem = isolationProblem();
if (problem) {
	refuse(`Real agents run only in a network namespace, and none can be made here: ${problem}`, 1);
}

const binary = crewTopBinary();
const copies = new Map();
for (const program of new Set(queue.flatMap((each) => agentOf(each) ?? []))) {
	copies.set(program, await install(program, values[program.name]));
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const outcomes = [];
async function work() {
	while (queue.length > 0) {
		const next = queue.shift();
		const outcome = await play(next, {
			binary,
			copy: copies.get(agentOf(next)),
			record: values.record,
		});
		outcomes.push(outcome);
		printOutcome(outcome);
	}
}
await Promise.all(Array.from({length: jobs}, work));
printTotals(outcomes);
process.exitCode = outcomes.every(isRight) ? 0 : 1;
