// Process facts as rows, so that they are read in time order with the transcripts, and again
// whenever those are.
import type {Format} from '../parsing/format.ts';
import type {Sighting} from '../processes/monitor.ts';
import {getOrCreate} from '../store/collections.ts';
import {processEvent} from '../tracking/events.ts';
import {Source} from './rows/source.ts';

class ObservedSource extends Source {
	override get keepsHistory(): boolean {
		return true;
	}
}

export class ProcessRows {
	/** The transcripts of the sessions that have had a row since this was last emptied. */
	readonly touched = new Set<string>();
	readonly #formats: readonly Format[];
	readonly #sources = new Map<string, Source>();

	constructor(formats: readonly Format[]) {
		this.#formats = formats;
	}

	get sources(): Source[] {
		return [...this.#sources.values()];
	}

	add({session: {program, id, file}, report, path}: Sighting): void {
		const source = getOrCreate(this.#sources, path, () => new ObservedSource(path, ''));
		source.format ??= this.#formats.find(({name}) => name === program);
		source.add(processEvent({at: Date.now(), file: source.file, line: 0}, program, id, report));
		this.touched.add(file);
	}
}
