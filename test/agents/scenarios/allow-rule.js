// The rules that `report --commands` prints, tried in the program that they are for.
//
// To play this, a program needs `calls.shell(command)`, a call that asks for permission, and `rules`:
//   go    the words of the report's footnote that say where its rules go
//   add   takes the printed rules and the project's folder, and puts the rules there.
//         It may return options for starting the next session.
import {execFileSync} from 'node:child_process';
import {difference} from '../checks/difference.js';
import {awaitingPermission, yourTurn} from './expectations.js';

const names = ['touch', 'git add'];

/** The report's section on commands, and its table's rows as objects with the headings for keys. */
async function readReport(crewTop) {
	const {status, stdout, stderr} = await crewTop.run('report', '--commands');
	if (status !== 0) throw new Error(`The report exits with ${status}: ${stderr.trim()}`);
	const section = stdout.split(/^## /m).find((each) => each.startsWith('Commands')) ?? '';
	const [headings, , ...lines] = section
		.split('\n')
		.filter((line) => line.startsWith('|'))
		.map((line) => line.slice(1, -1).split('|'))
		.map((cells) => cells.map((cell) => cell.trim()));
	const rows = lines.map((cells) => Object.fromEntries(cells.map((it, at) => [headings[at], it])));
	return {whole: stdout, section, rows};
}

/** Each command was asked about once, and for some seconds. */
function rowProblems({rows}) {
	const named = rows.map((row) => row.Command).sort();
	return [
		...difference('the list of commands', named.join(), names.toSorted().join()),
		...rows.flatMap((row) => difference(`the count of ${row.Command}`, row.Prompts, '1')),
		...rows.filter((row) => !row['Time lost']).map((row) => `${row.Command} lost no time`),
	];
}

async function approveEach({program, check, start}, file) {
	const {calls, screens, keys} = program;
	const session = await start();
	const commands = names.map((name) => `${name} ${file}`);
	const script = await session.ask(...commands.map((command) => calls.shell(command)));
	for (const command of commands) {
		const asks = (screen) => screens.commandPermission.test(screen) && screen.includes(command);
		await check.moment(command, session, asks, awaitingPermission(program, 'command'));
		await session.press(...keys.approve);
	}
	await check.moment('both are approved', session, session.finished(script), yourTurn);
}

export async function allowRule(stage) {
	const {program, folder, crewTop, check, start} = stage;
	await approveEach(stage, 'apples.txt');

	const report = await readReport(crewTop);
	check.also('the report names both commands', rowProblems(report));
	check.also('the report has no argument', report.whole.match(/.*apples.*/g) ?? []);
	const rules = report.rows.flatMap((row) => row['Rule that allows it']?.slice(1, -1) ?? []);
	if (rules.length !== names.length || !report.section.includes(program.rules.go)) {
		throw new Error(`Two rules should go ${program.rules.go}. The report has:\n${report.section}`);
	}

	const session = await start(program.rules.add(rules, folder));
	const commands = [...names.map((name) => `${name} pears.txt`), 'git add'];
	const script = await session.ask(...commands.map((command) => program.calls.shell(command)));
	// Nobody presses a key, so a prompt would keep this turn from finishing.
	await check.moment('with the rules', session, session.finished(script), yourTurn);
	const added = execFileSync('git', ['ls-files'], {cwd: folder, encoding: 'utf8'});
	check.also('the commands ran', difference("git's index", added, 'apples.txt\npears.txt\n'));
	check.also('an allowed command is no prompt', rowProblems(await readReport(crewTop)));
}
