import fs from 'node:fs';
import {exportRecord} from '../../source/export/record.ts';
import {recordText} from '../../source/export/record-text.ts';
import {fixture, scratch} from './scratch.ts';

export const library = fixture('crew-record/library.json');

/** A time on the morning of the library record. */
export const morning = (clock) => `2026-03-10T${clock}:00.000Z`;

/** The path of a copy of the library record that `change` has edited. */
export function editedLibrary(change, place = scratch(), name = 'edited.json') {
	const record = JSON.parse(fs.readFileSync(library, 'utf8'));
	change(record);
	return place.write(name, JSON.stringify(record));
}

/** What `export` would print. */
export const exportText = (snapshot) =>
	[...recordText(exportRecord(snapshot, Date.now()))].join('');

/** Every fixture that is one crew: each file or folder directly inside a format's folder. */
export function everyFixture() {
	return fs
		.readdirSync(fixture(''), {withFileTypes: true})
		.flatMap((entry) =>
			entry.isDirectory()
				? fs.readdirSync(fixture(entry.name)).map((name) => `${entry.name}/${name}`)
				: entry.name,
		)
		.filter((name) => !/\.(md|txt)$|^history/.test(name));
}
