import type {SourceFile} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {Reader, ReaderContext, Row} from '../format.ts';

/** Gives each project its own reader and timeline, so that their ids stay apart. */
export function perProject<R extends Row>(
	format: string,
	create: (timeline: Timeline, context: ReaderContext) => Reader<R>,
): (context: ReaderContext) => Reader<R> {
	return (context) => {
		const byProject = new Map<string, Reader<R>>();
		const byFile = new Map<SourceFile, Reader<R>>();
		const readerOf = (file: SourceFile): Reader<R> => {
			const project = context.projectOf(file);
			const reader = getOrCreate(byProject, project, () =>
				create(context.timeline(project, format), context),
			);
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
