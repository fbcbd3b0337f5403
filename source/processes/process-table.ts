// All that crew-top may know of another process. It reads no environment, and of the arguments
// it keeps only the script that a Node runs.

export type Process = {
	readonly pid: number;
	readonly parent: number;
	readonly name: string;
	/** Such as `/dev/pts/4`. */
	readonly terminal: string | undefined;
	readonly startedAt: number;
	/** Linux's count of clock ticks from the boot to its start, which tells a reused pid. */
	readonly startTicks?: string | undefined;
	/** Its working folder. Only a search by name reads it. */
	readonly folder?: string | undefined;
};

/** The living processes. A zombie is not one. */
export type ProcessTable = {
	get(pid: number): Process | undefined;
	named(name: RegExp): Promise<Process[]>;
	/** The Node processes whose script's file has such a name. */
	runningScript(name: RegExp): Promise<Process[]>;
};

/** How one operating system tells of its processes. */
export type ProcessSystem = {
	/** Nothing if the processes cannot be listed. */
	readTable(): Promise<ProcessTable | undefined>;
	/** Cheap enough to ask every second. */
	isAlive(known: Process): boolean;
};
