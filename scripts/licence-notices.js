import fs from 'node:fs';
import path from 'node:path';

/** What these contribute is generated, so the bundler does not list them. */
const generatedFrom = ['node_modules/ajv', 'node_modules/@pydantic/genai-prices'];

/** The licence of every package that has code or data in the bundle. */
export function licenceNotices(root, metafile) {
	const bundled = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
	const folders = bundled.flatMap(
		(file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
	);
	const notices = [...new Set([...folders, ...generatedFrom])].map((folder) =>
		noticeOf(path.join(root, folder)),
	);
	const rule = `\n\n${'-'.repeat(78)}\n\n`;
	return `${['crew-top bundles the packages below.', ...new Set(notices.sort())].join(rule)}\n`;
}

function noticeOf(folder) {
	const manifest = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
	const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
	const text = file
		? fs.readFileSync(path.join(folder, file), 'utf8').trim()
		: `Ships no licence file. Author: ${manifest.author?.name ?? manifest.author}.`;
	return `${manifest.name} ${manifest.version} (${manifest.license})\n\n${text}`;
}
