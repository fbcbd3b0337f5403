// Starts the program that reaches a host, such that it cannot touch the terminal or outlive crew-top.

import {spawn} from 'node:child_process';
import {type Duplex, PassThrough, type Readable, type Writable} from 'node:stream';

export type HostSetting = {
	readonly name: string;
	/** A shell command that takes the place of `ssh NAME crew-top stream`. */
	readonly command?: string | undefined;
};

const sshOptions = [
	'BatchMode=yes',
	'ConnectTimeout=10',
	'ServerAliveInterval=15',
	'ServerAliveCountMax=2',
	// The person's ssh settings may ask for these, which are meant for their own logins.
	'ClearAllForwardings=yes',
	'RemoteCommand=none',
];

/**
 * No handler runs when crew-top is killed, so a shell waits beside the program for descriptor 3 to
 * close. It then kills the whole process group, or after a line on that descriptor only the program.
 */
const watchdog = `
{ if read -r _; then read -r _; kill -s KILL $$; else kill -s KILL 0; fi; } <&3 >/dev/null 2>&1 &
exec "$@" 3<&-`;

export type Launched = {
	readonly input: Writable;
	readonly output: Readable;
	readonly errors: Readable;
	/** Its exit status, which is missing if a signal ended it or it could not be started. */
	readonly exited: Promise<number | undefined>;
	/** To be called once the far side has answered. */
	noteConnected(): void;
	kill(): void;
};

export function launch({name, command}: HostSetting): Launched {
	const ssh = [
		'ssh',
		'-T',
		...sshOptions.flatMap((option) => ['-o', option]),
		name,
		'crew-top',
		'stream',
	];
	// Detached, it has no terminal, so nothing that it starts can ask for a password over the screen.
	const child = spawn(
		'/bin/sh',
		['-c', watchdog, 'sh', ...(command ? ['/bin/sh', '-c', command] : ssh)],
		{
			detached: true,
			stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
			env: {...process.env, SSH_ASKPASS_REQUIRE: 'never'},
		},
	);
	// With too many files open, there are no pipes.
	const pipes = [0, 1, 2, 3].map(
		(descriptor) =>
			(child.stdio?.[descriptor] ?? new PassThrough().end()) as Duplex & {unref?(): void},
	);
	const [input, output, errors, lifeline] = pipes as [Duplex, Duplex, Duplex, Duplex];
	// A command that has its answer exits without waiting for these.
	child.unref();
	for (const pipe of pipes) pipe.on('error', () => {}).unref?.();
	return {
		input,
		output,
		errors,
		exited: new Promise((resolve) =>
			child
				.on('exit', (status) => resolve(status ?? undefined))
				.on('error', () => resolve(undefined)),
		),
		// With ControlPersist, the ssh that leads to a jump host has to stay for the next connection.
		noteConnected: () => void (command || lifeline.write('\n')),
		kill() {
			for (const pipe of pipes) pipe.destroy();
		},
	};
}
