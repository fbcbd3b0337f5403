// The history that the binary writes on a scratch machine.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

export const historyPath = 'home/.local/state/crew-top/history';

/** The builders' day is a fixed one, and would otherwise become too old to be kept. */
export const keepForEver = (place) =>
	place.write('home/.config/crew-top/config.json', JSON.stringify({history: {keep: 100_000}}));

/** The whole path of each file in the history's folder. */
export const keptPaths = (place) =>
	fs
		.readdirSync(place.at(historyPath), {recursive: true, withFileTypes: true})
		.filter((entry) => entry.isFile())
		.map((entry) => path.join(entry.parentPath, entry.name));

export const unzip = (file) => JSON.parse(zlib.gunzipSync(fs.readFileSync(file)).toString());

export const zip = (content) => zlib.gzipSync(JSON.stringify(content));
