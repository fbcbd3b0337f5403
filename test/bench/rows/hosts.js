// Twenty hosts over real ssh on loopback. That takes namespaces of its own, so the measuring is done
// by another process: ../hosts.js, which gives the method.
import {once} from 'node:events';
import {json} from 'node:stream/consumers';
import {fileURLToPath} from 'node:url';
import {isolationProblem, spawnIsolated} from '../../agents/isolation.js';
import {missingSshProgram} from '../../support/sshd.js';
import {notInstalled} from '../figures.js';
import {at, bin, endings, isInstalled} from '../workspace.js';

const work = 'Hosts over ssh';

export async function hosts() {
	const missing = missingSshProgram() ?? ['tmux', 'btop'].find((name) => !isInstalled(name));
	if (missing) return [notInstalled(work, missing)];
	const problem = isolationProblem();
	if (problem) return [{work, measured: `No network namespace can be made: ${problem}`}];
	const script = fileURLToPath(new URL('../hosts.js', import.meta.url));
	const command = ['env', `CREW_TOP_BIN=${bin}`, process.execPath, script];
	const child = spawnIsolated(command, {folder: at('hosts'), stdio: ['ignore', 'pipe', 'inherit']});
	endings.add(() => child.kill('SIGKILL'));
	const [figures] = await Promise.all([json(child.stdout), once(child, 'exit')]);
	return figures;
}
