import {toHtml} from '../report/html.ts';
import {toMarkdown} from '../report/markdown.ts';
import {buildReport} from '../report/report.ts';
import {openForSharing} from './open-for-sharing.ts';
import type {Options} from './options.ts';
import {writeOutput} from './write-output.ts';

export async function run(options: Options): Promise<void> {
	const {html = false, titles = true} = options.flags;
	const {snapshot, inputs} = await openForSharing(options);
	const report = buildReport(snapshot, {withPicture: html, withFolders: titles});
	await writeOutput([html ? toHtml(report) : toMarkdown(report)], options, inputs);
}
