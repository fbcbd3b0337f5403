// A *host* is another machine, whose own crew-top sends its timelines to this one.

export type TimelineHost = {
	/** As the person gave it. */
	readonly name: string;
	/** What was added to each of its times, to bring them to this machine's clock. */
	readonly clockOffset: number;
	/** Set while it is unreachable. Nothing is known of it after this time. */
	readonly lostAt: number | undefined;
};

/** `gpu:%4` or `gpu:/home/ada/shop`, so that a pane or a path there is never taken for one here. */
export const onHost = (host: string, paneOrPath: string): string => `${host}:${paneOrPath}`;

/** A pane's id as its own tmux knows it. */
export const ownPaneId = (pane: string): string => pane.slice(pane.lastIndexOf(':') + 1);

/** For JSON: that id, or null unless the agent can be in only one pane. */
export const onlyPaneId = ([pane, other]: readonly string[]): string | null =>
	pane && !other ? ownPaneId(pane) : null;

/** `Fix the login test@gpu`. A session that is known by its telemetry may have its host in its name already. */
export const withHost = (name: string, host: string | undefined): string =>
	host === undefined || name.includes(`@${host}`) ? name : `${name}@${host}`;
