import type {Search} from './discovery.ts';

/** A coding agent that keeps its transcripts in a folder of its own: its *root*. */
export type Program = {
	/** The environment variable that names the root. */
	readonly variable: string;
	/** The root otherwise, inside the home folder. */
	readonly folder: string;
	/** Set where those two name only the folder above the root, as `XDG_DATA_HOME` does. */
	readonly rootName?: string;
	/** More roots that the program may be using, given the environment and the home folder. */
	otherRoots?(variables: NodeJS.ProcessEnv, home: string): string[];
	/** The folder inside the root that holds the transcripts. */
	readonly transcripts: string;
	/** Set if it deletes its transcripts by default, this long after their last line. */
	readonly deletesAfter?: number;
	discover(search: Search): void;
	/** The root that holds a transcript, if it lies in one. */
	rootOf(file: string): string | undefined;
	/** The command that resumes a session, when its id is added. */
	readonly resume: readonly string[];
	/** The same for a session that runs in the background, when its job's id is added. */
	readonly attach?: readonly string[];
	/** The folder in which it makes git worktrees, if that lies inside the repository. */
	readonly worktrees?: string;
};
