import {FolderObserver} from '../../processes/by-folder/observer.ts';
import type {ProgramFormat} from '../declaration.ts';
import {findSubagents, program} from './discovery.ts';
import {processTraits} from './process.ts';
import {session} from './session.ts';

export const pi: ProgramFormat = {
	name: 'pi',
	title: 'pi',
	shows: {permissionPrompts: 'no', process: 'folder', sprints: 'folders'},
	kinds: [session],
	program,
	companions: findSubagents,
	command: processTraits,
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
};
