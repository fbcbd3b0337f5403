// Why a host cannot be reached, and what the person can do about it.

import type {HostFailure} from '../crew/query/host-status.ts';
import {hostLimit, inMegabytes} from '../system/input-limits.ts';
import {formatDuration, second} from '../text/duration.ts';
import {plainText} from '../text/plain.ts';
import type {HostSetting} from './launch.ts';
import type {Hello} from './messages.ts';
import {protocol} from './messages.ts';

export type Ending = {
	readonly status: number | undefined;
	/** The end of what it wrote to standard error. */
	readonly errors: string;
	/** The far crew-top had answered. */
	readonly wasConnected: boolean;
};

const upgradeThere = 'upgrade crew-top there';
const extendPath =
	'with nvm, load it at the top of ~/.bashrc there, or give the host a "command" in the settings';

/** The first that matches what ssh, or the shell on the host, has said. */
const knownFailures = (name: string): readonly (readonly [RegExp, HostFailure])[] => [
	[/^crew-top: stream: /m, {cause: 'its crew-top is too old', wayOut: upgradeThere}],
	[/exec: ssh: not found/, {cause: 'ssh is not installed here', wayOut: 'install OpenSSH'}],
	[/env: .?node.?: No such file/, {cause: 'node is not on its PATH', wayOut: extendPath}],
	[
		/crew-top"?: (command |executable file )?not found|(not found|Unknown command): crew-top/i,
		{cause: 'crew-top is not on its PATH', wayOut: `install it there; ${extendPath}`},
	],
	[
		/IDENTIFICATION HAS CHANGED/,
		{cause: 'its host key has changed', wayOut: `run ssh ${name} to see why`},
	],
	[
		/Host key verification failed/,
		{cause: 'its host key is unknown', wayOut: `run ssh ${name} once to check and accept it`},
	],
	[
		/Permission denied \(/,
		{
			cause: 'it takes no key that ssh can use unasked',
			wayOut: `if yours has a passphrase run ssh-add, else ssh-copy-id ${name}`,
		},
	],
];

export function failureOf(
	{name, command}: HostSetting,
	{status, errors, wasConnected}: Ending,
): HostFailure {
	const lastLine = plainText(
		errors
			.trim()
			.split(/[\r\n]+/)
			.at(-1) ?? '',
	).slice(0, 200);
	const known = wasConnected
		? undefined
		: knownFailures(name).find(([pattern]) => pattern.test(errors));
	if (known) return {...known[1], detail: lastLine};
	if (command && wasConnected && status === 0)
		return {cause: 'its input was closed', wayOut: 'docker exec and kubectl exec need -i'};
	if (wasConnected) return {cause: 'the connection was lost', detail: lastLine};
	const detail = lastLine || (status === undefined ? 'killed' : `exit status ${status}`);
	if (command) return {cause: 'its command failed', detail, wayOut: 'try that command in a shell'};
	// This status is ssh's own. Any other is that of what it ran.
	return status === 255
		? {cause: 'ssh cannot connect', detail, wayOut: `check that it is up, with ssh ${name}`}
		: {cause: 'crew-top did not start there', detail, wayOut: `try ssh ${name} crew-top --version`};
}

export function mismatchOf(far: Hello): HostFailure {
	const detail = `it has ${plainText(far.version).slice(0, 20)}, and this is ${CREW_TOP_VERSION}`;
	return far.protocol < protocol
		? {cause: 'its crew-top is too old', detail, wayOut: upgradeThere}
		: {cause: 'its crew-top is newer', detail, wayOut: 'upgrade crew-top here'};
}

export const noAnswerIn = (time: number, {name, command}: HostSetting): HostFailure => ({
	cause: `no answer in ${formatDuration(Math.round(time / second) * second)}`,
	wayOut: command ? 'try its command in a shell' : `try ssh ${name}`,
});

export const garbled: HostFailure = {
	cause: 'it floods or garbles the stream',
	wayOut: "keep its shell's start-up files from printing",
};

export const tooLarge: HostFailure = {
	cause: `it sends more than ${inMegabytes(hostLimit)}`,
	wayOut: 'try a shorter --since',
};
