// Rewrites fixtures/demo from the story.
import fs from 'node:fs';
import {files} from './story.js';

const folder = new URL('../../fixtures/demo/', import.meta.url);
fs.rmSync(folder, {recursive: true, force: true});
for (const [name, text] of Object.entries(files)) {
	const file = new URL(name, folder);
	fs.mkdirSync(new URL('.', file), {recursive: true});
	fs.writeFileSync(file, text);
}
