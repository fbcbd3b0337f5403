import type {Checkout} from '../timeline/vocabulary.ts';

export type DiskEntry = {readonly path: string; readonly name: string; readonly isFolder: boolean};

/** All that a format may ask of the file system. A failure is an empty answer. */
export type Disk = {
	list(folder: string): DiskEntry[];
	modifiedAt(path: string): number | undefined;
	/** A file's lines, read no further than they are asked for. */
	lines(path: string): Iterable<string>;
};

export type Repositories = {
	/** The main working tree of the repository that holds the folder, else the folder. */
	repositoryOf(folder: string): string;
	/** The working tree that holds the folder, else the folder. */
	worktreeOf(folder: string): string;
	/** The repository with this root. */
	checkoutAt(root: string): Checkout;
};
