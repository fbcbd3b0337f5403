// Checks that several scenarios over ssh share.
import {commandOf, listProcesses} from '../processes.js';
import {poll} from '../waiting.js';

/** The processes, on either side, whose command matches. */
export const processesLike = (pattern) =>
	listProcesses()
		.map(({pid}) => ({pid, command: commandOf(pid)}))
		.filter(({command}) => pattern.test(command));

/** The stream itself, and the ssh that asked for it. */
export const streams = () => processesLike(/crew-top(\.js)? stream/);

export async function leftOverProblems() {
	await poll(() => streams().length === 0, 3000);
	return streams().map(({command}) => `this is still running: ${command}`);
}

export const mismatch = (subject, text, ...patterns) =>
	patterns
		.filter((pattern) => !pattern.test(text))
		.map((pattern) => `${subject} does not match ${pattern}: ${JSON.stringify(text)}`);
