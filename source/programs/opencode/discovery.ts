// One database holds the sessions of every project. Each release channel has its own.
import path from 'node:path';
import type {Search} from '../../parsing/discovery.ts';
import type {Program} from '../../parsing/program.ts';
import type {Variant} from './variant.ts';

export const programOf = (variant: Variant): Program => ({
	variable: 'XDG_DATA_HOME',
	folder: '.local/share',
	rootName: variant.command,
	transcripts: '',
	discover: (search) => findDatabases(variant, search),
	rootOf: (file) => path.dirname(file),
	resume: [variant.command, '--session'],
});

function findDatabases(variant: Variant, {disk, home, watch, foundShared}: Search): void {
	watch(home);
	for (const {name, path: file, isFolder} of disk.list(home)) {
		if (!isFolder && variant.databaseName.test(name)) foundShared(file);
	}
	const chosen = process.env[variant.databaseVariable];
	if (!chosen) return;
	const file = path.resolve(home, chosen);
	watch(path.dirname(file));
	if (disk.modifiedAt(file) !== undefined) foundShared(file);
}
