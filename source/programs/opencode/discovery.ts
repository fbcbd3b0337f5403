// One database holds the sessions of every project. Each release channel has its own.
import path from 'node:path';
import type {Search} from '../../parsing/discovery.ts';
import type {Program} from '../../parsing/program.ts';

export const databaseName = /^opencode(-[\w.-]+)?\.db$/;

export const program: Program = {
	variable: 'XDG_DATA_HOME',
	folder: '.local/share',
	rootName: 'opencode',
	transcripts: '',
	discover: findDatabases,
	rootOf: (file) => path.dirname(file),
	resume: ['opencode', '--session'],
};

function findDatabases({disk, home, watch, foundShared}: Search): void {
	watch(home);
	for (const {name, path: file, isFolder} of disk.list(home)) {
		if (!isFolder && databaseName.test(name)) foundShared(file);
	}
	const {OPENCODE_DB: chosen} = process.env;
	if (!chosen) return;
	const file = path.resolve(home, chosen);
	watch(path.dirname(file));
	if (disk.modifiedAt(file) !== undefined) foundShared(file);
}
