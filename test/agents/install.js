// Keeps the suite's own copy of each version of each program, so that only the first run downloads it.
import {execFileSync, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {spawnIsolated} from './isolation.js';

const cache = path.join(os.tmpdir(), `crew-top-agents-${os.userInfo().uid}`);

const npm = (...args) =>
	execFileSync('npm', args, {encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit']});

/** Returns the exact version, and the folder that holds the program's command. */
export async function install(program, wanted) {
	const version = exactVersion(program, wanted);
	const prefix = path.join(cache, `${program.name}-${version}`);
	const programs = path.join(prefix, 'node_modules/.bin');
	const marker = path.join(prefix, 'installed');
	fs.mkdirSync(cache, {recursive: true, mode: 0o700});
	if (fs.lstatSync(cache).uid !== os.userInfo().uid) {
		throw new Error(`${cache} belongs to another user. Set TMPDIR to a folder of your own.`);
	}
	if (fs.existsSync(marker)) return {version, programs};

	console.log(`Installing ${program.package} ${version} in ${prefix}`);
	// An install script is the program's own code, so it runs afterwards, in isolation.
	const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund'];
	// The Bun of conda-forge is too old, so this one comes from its makers' own package.
	const bun = program.bun ? [`bun@${program.bun}`] : [];
	npm('install', ...flags, `${program.package}@${version}`, ...bun);
	if (program.node > Number.parseInt(process.versions.node, 10)) addNode(program, prefix, programs);
	if (program.bun) await runInstallScript('bun', 'install.js', prefix, programs);
	if (program.installScript) {
		await runInstallScript(program.package, program.installScript, prefix, programs);
	}
	// Without this, a shell would go on to find a copy that the machine already has.
	fs.accessSync(path.join(programs, program.command), fs.constants.X_OK);
	fs.writeFileSync(marker, '');
	return {version, programs};
}

async function runInstallScript(packageName, name, prefix, programs) {
	const script = path.join(prefix, 'node_modules', packageName, name);
	const place = {folder: path.join(prefix, 'scratch'), programs, stdio: 'inherit'};
	const [status] = await once(spawnIsolated([process.execPath, script], place), 'exit');
	if (status !== 0) throw new Error(`The install script of ${packageName} failed.`);
}

/** Puts a newer Node, from conda-forge, beside the program's command. crew-top does not use it. */
function addNode({name, node}, prefix, programs) {
	const folder = path.join(prefix, 'node');
	const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels'];
	const {status} = spawnSync('micromamba', [...args, '-c', 'conda-forge', `nodejs=${node}`], {
		stdio: ['ignore', 'ignore', 'inherit'],
	});
	if (status !== 0) {
		throw new Error(`${name} needs Node ${node}. Run the suite with it, or install micromamba.`);
	}
	fs.rmSync(path.join(programs, 'node'), {force: true});
	fs.symlinkSync(path.join(folder, 'bin/node'), path.join(programs, 'node'));
}

function exactVersion(program, wanted) {
	if (/^\d+\.\d+\.\d+/.test(wanted)) return wanted;
	const matches = JSON.parse(npm('view', `${program.package}@${wanted}`, 'version', '--json'));
	return [matches].flat().at(-1);
}
