import path from 'node:path';
import type {Program} from '../../parsing/program.ts';
import {firstRowOf} from '../../parsing/search.ts';
import {findSessions, type Layout, program as pi} from '../pi/discovery.ts';
import {headerOf, isTitleLine} from './header.ts';

export const layout: Layout = {
	// A folder may be named from the writer's home or temporary folder, so only the headers tell.
	prefixOf: () => '',
	isOwn: (file, disk) => isTitleLine(firstRowOf(file, disk)),
	headerOf,
	// In `local` the agent keeps files of its own making.
	holdsSubagents: (folder) => !/\/local(\/|$)/.test(folder.replace(/^.*Z_/, '')),
};

export const program: Program = {
	...pi,
	folder: '.omp/agent',
	otherRoots(variables, home) {
		const {PI_CONFIG_DIR: config, XDG_DATA_HOME: data} = variables;
		const profile = variables.OMP_PROFILE ?? variables.PI_PROFILE;
		const inProfile = profile ? ['profiles', profile] : [];
		return [
			...(pi.otherRoots?.(variables, home) ?? []),
			...(config || profile ? [path.join(home, config || '.omp', ...inProfile, 'agent')] : []),
			...(data ? [path.resolve(data, 'omp', ...inProfile)] : []),
		];
	},
	discover: (search) => findSessions(search, layout),
	rootOf: (file) => /^(.*)\/sessions\/[^/]+\/[^/]+$/.exec(file)?.[1],
	resume: ['omp', '--resume'],
};
