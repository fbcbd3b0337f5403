// Checks that several scenarios over ssh share.
import {crewTopProcesses} from '../processes.js';
import {poll} from '../waiting.js';

/** For when no crew-top should be running any more, on either side. */
export async function leftOverProblems() {
	await poll(() => crewTopProcesses().length === 0, 3000);
	return crewTopProcesses().map(({pid, command}) => `${pid} is still running: ${command}`);
}

export const mismatch = (subject, text, ...patterns) =>
	patterns
		.filter((pattern) => !pattern.test(text))
		.map((pattern) => `${subject} does not match ${pattern}: ${JSON.stringify(text)}`);
