// How the connection to a host stands.

import type {ClientActivity} from '../../processes/tmux.ts';
import {formatNear} from '../../text/clock.ts';
import {phrase} from '../../text/words.ts';
import type {Unread} from './unread.ts';

/** The format of a host, where it is listed among the sources. */
export const hostFormat = 'host';

export type HostFailure = {
	/** A few words of crew-top's own, for where there is little room. */
	readonly cause: string;
	/** Such as the last line that ssh wrote. */
	readonly detail?: string | undefined;
	readonly wayOut?: string | undefined;
};

export type HostStatus = {
	readonly name: string;
	readonly state: 'connecting' | 'connected' | 'unreachable';
	/** When that state began. */
	readonly since: number;
	/** Set while it is unreachable. */
	readonly failure: HostFailure | undefined;
	/** Of the crew-top there. */
	readonly version: string | undefined;
	/** This machine's clock minus the host's. */
	readonly clockOffset: number;
	/** Those of its tmux server's clients that show an agent's pane. */
	readonly clients: readonly ClientActivity[];
};

/** `unreachable since 14:02` */
export function describeState({state, since}: HostStatus): string {
	return `${state} since ${formatNear(since, Date.now())}`;
}

/** `unreachable since 14:02: the cause (what ssh said); the way out` */
export function describeStatus(host: HostStatus): string {
	const {cause, detail, wayOut} = host.failure ?? {};
	const why = phrase([phrase([cause, detail && `(${detail})`]), wayOut], '; ');
	return phrase([describeState(host), why], ': ');
}

export function unreadHosts(hosts: readonly HostStatus[]): Unread[] {
	return hosts
		.filter(({state}) => state !== 'connected')
		.map((host) => ({path: host.name, cause: describeStatus(host)}));
}
