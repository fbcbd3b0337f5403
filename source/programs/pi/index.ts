import {FolderObserver} from '../../processes/by-folder/observer.ts';
import {defineProgram} from '../define-program.ts';
import {findSubagents, program} from './discovery.ts';
import {processTraits} from './process.ts';
import {session} from './session.ts';

export const pi = defineProgram({
	name: 'pi',
	kinds: [session],
	program,
	companions: findSubagents,
	createObserver: (_, machine) => new FolderObserver(processTraits, machine),
});
