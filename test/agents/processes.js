import fs from 'node:fs';

/** The processes of this namespace, which are all the scenario's own. */
export function listProcesses() {
	return fs
		.readdirSync('/proc')
		.filter((name) => /^\d+$/.test(name))
		.flatMap((pid) => {
			try {
				return [describe(pid)];
			} catch {
				// It ended after the listing.
				return [];
			}
		});
}

/** A process's arguments as one line, or the title that it has given itself. Empty once it has ended. */
function commandOf(pid) {
	try {
		return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
	} catch {
		return '';
	}
}

export const processesLike = (pattern) =>
	listProcesses()
		.map((each) => ({...each, command: commandOf(each.pid)}))
		.filter(({command}) => pattern.test(command));

/** Each crew-top, which soon takes its bare name as its title, and whatever starts a stream. */
export const crewTopProcesses = () => processesLike(/^crew-top$|crew-top(\.js)? stream/);

function describe(pid) {
	const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
	const [, comm, parent, device] = stat.match(/\((.*)\) \S (\d+) \d+ \d+ (\d+)/s);
	const minor = (device & 0xff) | ((device >> 12) & 0xfff00);
	const tty = device === '0' ? null : `/dev/pts/${minor}`;
	const cwd = fs.readlinkSync(`/proc/${pid}/cwd`);
	return {pid: Number(pid), ppid: Number(parent), comm, tty, cwd};
}
