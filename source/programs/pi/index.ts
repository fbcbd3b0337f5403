import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {findSubagents, layout, program} from './discovery.ts';
import {processTraits} from './process.ts';
import {session} from './session.ts';

export const pi: ProgramFormat = {
	name: 'pi',
	title: 'pi',
	shows: {permissionPrompts: 'no', process: 'folder', sprints: 'folders'},
	kinds: [session],
	program,
	companions: (file, disk, finds) => findSubagents(file, disk, finds, layout),
	command: processTraits,
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
