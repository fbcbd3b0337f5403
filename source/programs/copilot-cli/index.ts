import type {ProgramFormat} from '../declaration.ts';
import {findTodos, program} from './discovery.ts';
import {eventLog} from './event-log.ts';
import {CopilotObserver} from './process/observer.ts';
import {todoDatabase} from './todos.ts';

export const copilotCli: ProgramFormat = {
	name: 'copilot-cli',
	kinds: [eventLog, todoDatabase],
	program,
	companions: findTodos,
	createObserver: (root, machine) => new CopilotObserver(root, machine),
};
