import {crewEvents} from './crew-events/index.ts';
import {crewRecord} from './crew-record/index.ts';
import {dinostack} from './dinostack/index.ts';
import type {Format} from './format.ts';

/** In the order in which they are asked whether they recognise a file. */
export const formats: readonly Format[] = [dinostack, crewEvents, crewRecord];
