import type {Format} from '../parsing/format.ts';
import {autocode} from './autocode/index.ts';
import {brainfile} from './brainfile/index.ts';
import {crewEvents} from './crew-events/index.ts';
import {crewRecord} from './crew-record/index.ts';
import {dinostack} from './dinostack/index.ts';

/** Every tool that states its runs outright. */
export const harnesses: readonly Format[] = [
	autocode,
	brainfile,
	dinostack,
	crewEvents,
	crewRecord,
];
