import type {Reply} from './layout.ts';

/** What tells OpenCode, or a fork of it, from the others that keep the same tables. */
export type Variant = {
	/** The name of its format. */
	readonly name: string;
	/** Its command, which is also the name of its folder among the user's data. */
	readonly command: string;
	readonly databaseName: RegExp;
	/** The environment variable that names another database. */
	readonly databaseVariable: string;
	/** A table that none of the others has. */
	readonly ownTable?: string;
	/** Corrects a reply that was read as OpenCode means it. */
	amend?(reply: Reply): Reply;
};
