// Checks that `status` and the live screen say what `snapshot --json` says.
import {difference} from './difference.js';

export function statusProblems(snapshot, line) {
	const needsOf = (wanted) => snapshot.needs_you.filter(({type}) => type === wanted).length;
	const counts = {
		waiting: needsOf('wait'),
		'your turn': needsOf('turn'),
		working: snapshot.agents.filter(({state}) => state === 'working').length,
	};
	return Object.entries(counts).flatMap(([words, count]) => {
		const shown = Number(line.match(new RegExp(`(\\d+) ${words}`))?.[1] ?? 0);
		return difference(`status, unlike the snapshot: the count of "${words}"`, shown, count);
	});
}

export function screenProblems(snapshot, screen) {
	if (!screen.includes('LIVE')) return [`the live screen has gone: ${screen.trim()}`];
	const lines = screen.split('\n');
	const needsLine = lines.find((line) => line.includes('NEEDS YOU'));
	const rows = lines.filter((line) => line !== needsLine);
	const problems = [];
	if (needsLine && snapshot.needs_you.length === 0) problems.push(`shows "${needsLine.trim()}"`);
	for (const {agent, reason} of snapshot.needs_you) {
		const {name} = snapshot.agents.find(({id}) => id === agent);
		const missing = [name, reason ?? name].find((text) => !needsLine?.includes(text));
		if (missing) problems.push(`does not have "${missing}" after NEEDS YOU`);
	}
	for (const {name, state, reason} of snapshot.agents.filter((agent) => agent.state !== 'idle')) {
		const words = [state.replace('_', ' '), reason].filter(Boolean);
		if (!rows.some((row) => row.includes(name) && words.some((word) => row.includes(word)))) {
			problems.push(`has no row that shows ${name} as ${words[0]}`);
		}
	}
	return problems.map((problem) => `the live screen, unlike the snapshot, ${problem}`);
}
