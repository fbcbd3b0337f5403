import {execFile} from 'node:child_process';
import {codeOf} from '../text/user-error.ts';
import {afterTimeLimit} from './time-limit.ts';

export type ProgramResult = {
	/** `failed` is any exit status but 0. */
	readonly outcome: 'done' | 'failed' | 'missing' | 'slow';
	/** Missing if it did not exit by itself. */
	readonly status?: number | undefined;
	readonly output: string;
	/** The first line of its standard error. */
	readonly complaint: string;
};

/** Runs a program with no shell in between, and ends it at the time limit. Never throws. */
export function runProgram(
	program: string,
	args: readonly string[],
	timeLimit: number,
	environment: NodeJS.ProcessEnv = {},
): Promise<ProgramResult> {
	const options = {env: {...process.env, ...environment}, maxBuffer: 2 ** 24};
	return new Promise((resolve) => {
		const child = execFile(program, args, options, (error, output, errors) => {
			cancel();
			const failure = codeOf(error) === 'ENOENT' ? 'missing' : 'failed';
			const [status, complaint] = [child.exitCode ?? undefined, errors.split('\n')[0] ?? ''];
			resolve({outcome: error ? failure : 'done', status, output, complaint});
		});
		const cancel = afterTimeLimit(timeLimit, () => {
			resolve({outcome: 'slow', output: '', complaint: ''});
			child.kill('SIGKILL');
			// A tmux client hands its pipes to the server, which holds them open if it hangs.
			for (const stream of child.stdio) stream?.destroy();
		});
	});
}
