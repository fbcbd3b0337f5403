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
 * No handler runs when crew-top is killed, so a shell waits beside the program for descriptor 3 to close.
 */
const watchdog = `
{
	victim=0                             # The whole process group.
	while read -r _; do victim=$$; done  # After a line, only the program.
	kill -s KILL $victim
} <&3 >/dev/null 2>&1 &
exec "$@" 3<&-`;

export type Launched = {
	readonly input: Writable;
	readonly output: Readable;
	readonly errors: Readable;
	/** Its exit status, which is missing if a signal ended it or it could not be started. */
	readonly exited: Promise<number | undefined>;
	/** From now on, ending ssh leaves what it has started. With ControlPersist, the ssh to a jump host must stay. */
	spareOthers(): void;
	/** Closes the pipes, at which the watchdog kills it. */
	close(): void;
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
		spareOthers: () => void (command || lifeline.write('\n')),
		close() {
			for (const pipe of pipes) pipe.destroy();
		},
	};
}
