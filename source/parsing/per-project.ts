import {getOrCreate} from '../store/collections.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import type {Harness} from '../tracking/harness/harness.ts';
import type {Reader, ReaderContext, Row} from './format.ts';

/** Gives each project its own reader, so that their ids stay apart. */
export function perProject<R extends Row>(
	format: string,
	create: (harness: Harness, context: ReaderContext) => Reader<R>,
): (context: ReaderContext) => Reader<R> {
	return (context) => {
		const byProject = new Map<Harness, Reader<R>>();
		const byFile = new Map<SourceFile, Reader<R>>();
		const readerOf = (file: SourceFile): Reader<R> => {
			const harness = context.tracking.harness(format, file);
			const reader = getOrCreate(byProject, harness, () => create(harness, context));
			byFile.set(file, reader);
			return reader;
		};
		return {
			read: (row) => (byFile.get(row.file) ?? readerOf(row.file)).read(row),
			finish: () => {
				for (const reader of byProject.values()) reader.finish?.();
			},
		};
	};
}
