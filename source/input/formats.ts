import {harnesses} from '../harnesses/registry.ts';
import type {Format} from '../parsing/format.ts';
import {programs} from '../programs/registry.ts';
import {opentelemetry} from '../telemetry/index.ts';

/** In the order in which they are asked whether they recognise a file. */
export const formats: readonly Format[] = [
	...programs,
	opentelemetry(programs.flatMap(({dialect}) => dialect ?? [])),
	...harnesses,
];
