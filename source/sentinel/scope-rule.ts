import path from 'node:path';
import picomatch from 'picomatch/posix';
import {listSome, plural} from '../text/words.ts';
import type {FindingEvidence} from './findings.ts';

/** `declared` holds files, folders and globs. With nothing declared there is no scope to breach. */
export function scopeBreach(
	declared: readonly string[],
	changed: readonly string[],
): FindingEvidence | undefined {
	const scope = declared.filter(Boolean).map(normalise);
	if (scope.length === 0) return undefined;
	const outside = changed.filter(
		(file) => file !== '' && !scope.some((entry) => covers(entry, normalise(file))),
	);
	if (outside.length === 0) return undefined;
	const evidence = `${plural(outside.length, 'file')} outside the declared scope: ${listSome(outside, 3)}`;
	return {kind: 'scope_breach', severity: 'warning', evidence};
}

function normalise(file: string): string {
	return path.posix.normalize(file.trim().replaceAll('\\', '/')).replace(/\/$/, '').normalize();
}

function covers(entry: string, file: string): boolean {
	if (entry === '.' || entry === file || file.startsWith(`${entry}/`)) return true;
	// One side may be absolute and the other relative to a root that the log does not name.
	if (file.startsWith('/') && `${file}/`.includes(`/${entry}/`)) return true;
	if (entry.startsWith('/') && entry.endsWith(`/${file}`)) return true;
	return isModestGlob(entry) && picomatch.isMatch(file, entry, {dot: true, noextglob: true});
}

/** Matching time grows as a power of the number of wildcards, and the pattern comes from a log. */
function isModestGlob(entry: string): boolean {
	const wildcards = entry.match(/\*+|\{/g)?.length ?? 0;
	return wildcards > 0 && wildcards <= 4 && entry.length < 500 && !entry.includes('(');
}
