// How a format says where its files are.
import type {Disk, Repositories} from './disk.ts';

/** Which sessions are wanted. */
export type Scope = {
	/** The project's working trees; missing when every project is wanted. */
	readonly roots: readonly string[] | undefined;
	/** Those last changed before this are not wanted. */
	readonly since: number;
	/** The ids of sessions that are wanted however old they are, because they are still open. */
	readonly open?: readonly string[];
};

/** A search for files that a tool keeps outside the project. */
export type Search = Scope & {
	readonly disk: Disk & Repositories;
	/** For a database that holds the sessions of every project. Its parser is given the scope. */
	foundShared(path: string): void;
	/** The folder that holds one account's files, such as ~/.claude. */
	readonly home: string;
} & Finds;

export type Finds = {
	found(path: string): void;
	/** A folder in which more may appear. It need not exist yet. */
	watch(folder: string): void;
};

/** The folder that a harness keeps in a project, and the paths inside it that are worth reading. */
export type Home = {
	readonly folder: string;
	readonly files: RegExp;
	readonly folders?: RegExp;
	/** Where older versions kept their files, from the project's root. Listed only if recognised. */
	readonly legacyFiles?: readonly string[];
	/** From a linked worktree, the harness also writes to the primary checkout's folder. */
	readonly spansWorktrees?: boolean;
};
