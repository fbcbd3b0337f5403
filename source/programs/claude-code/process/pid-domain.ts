// A pid means something only on its own machine and in its own container. Claude Code names both
// in `pidDomain`, which on Linux is `linux:<machine id>:pid:[<namespace>]`.
import fs from 'node:fs';
import {lazy} from '../../../store/memoized.ts';

const ownNamespace = lazy(() => attempt(() => fs.readlinkSync('/proc/self/ns/pid')));
const ownMachine = lazy(() => attempt(() => fs.readFileSync('/etc/machine-id', 'utf8').trim()));

export function isForeignDomain(domain: string | undefined): boolean {
	if (domain === undefined) return false;
	if (!domain.startsWith(process.platform)) return true;
	if (process.platform !== 'linux') return false;
	const [, machine, namespace] = /^linux:([^:]*):(.*)$/.exec(domain) ?? [];
	const isOtherMachine = Boolean(machine && ownMachine() && machine !== ownMachine());
	return isOtherMachine || namespace !== ownNamespace();
}

function attempt(read: () => string): string | undefined {
	try {
		return read();
	} catch {
		return undefined;
	}
}
