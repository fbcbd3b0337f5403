// The history's files. No file is ever changed: a writer adds one that holds all that it has read and
// its news, and only then removes those that it read. Two writers at once, or one that is killed, leave
// several files with one key, and every reader merges those. So no lock is needed, and nothing is lost.

import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import {parseJsonDocument} from '../parsing/validation.ts';
import type {Interval} from '../store/intervals.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {documentLimit} from '../system/input-limits.ts';
import {replaceFile} from '../system/replace-file.ts';
import {exists, listNames, statOf, versionAt} from '../system/stat.ts';
import {hour} from '../text/duration.ts';
import {causeOf, codeOf, DamageError, UserError} from '../text/user-error.ts';
import type {Entry, Label} from './file-names.ts';
import {entryAt, monthOf, monthPattern, newEntry} from './file-names.ts';

const historyVersion = 'crew-top.history.v1';

/** Returns nothing if the value is the `Content` that a file with that label should have. */
type WhyInvalid = (value: unknown, label: Label) => string | undefined;

const draftEnding = '.draft';

export class HistoryFolder<Content extends object> {
	readonly path: string;
	/** Why each of these files, or the folder, could not be read. */
	readonly unread = new Map<string, string>();
	/** The files by their keys, as last listed. */
	entries = new Map<string, Entry[]>();
	#drafts: string[] = [];
	readonly #whyInvalid: WhyInvalid;
	/** The months between these two are not listed. What lies before them is due to be removed. */
	readonly #unlisted: {readonly after: string; before: string};

	/** Files with a `lastAt` between the two times may be left out, until `reachBack` asks for them. */
	constructor(folder: string, whyInvalid: WhyInvalid, {start, end}: Interval) {
		this.path = folder;
		this.#whyInvalid = whyInvalid;
		this.#unlisted = {after: monthOf(start), before: monthOf(end)};
	}

	list(): void {
		const {after, before} = this.#unlisted;
		const top = this.#filesIn(this.path);
		const months = top.filter((file) => {
			const name = path.basename(file);
			return monthPattern.test(name) && (name <= after || name >= before);
		});
		const files = [...top, ...months.sort().flatMap((month) => this.#filesIn(month))];
		for (const file of this.unread.keys()) if (!exists(file)) this.unread.delete(file);
		this.entries = groupBy(
			files.flatMap((file) => this.#entryAt(file) ?? []),
			({key}) => key,
		);
		this.#drafts = files.filter((file) => file.endsWith(draftEnding));
	}

	/** From now on, lists all files with a `lastAt` from that time on. */
	reachBack(time: number): void {
		if (monthOf(time) >= this.#unlisted.before) return;
		this.#unlisted.before = monthOf(time);
		this.list();
	}

	/** Reads the files of a key that pass the test, and leaves out those that are damaged or too new. */
	read(key: string, isWanted: (label: Label) => boolean = () => true): Map<Entry, Content> {
		const opened = new Map<Entry, Content>();
		for (const entry of this.entries.get(key)?.filter(isWanted) ?? []) {
			try {
				opened.set(entry, this.#parse(entry));
				this.unread.delete(entry.file);
			} catch (error) {
				if (!codeOf(error) && !(error instanceof UserError)) throw error;
				// Another crew-top has just replaced it.
				if (codeOf(error) === 'ENOENT' && !fs.lstatSync(entry.file, {throwIfNoEntry: false})) {
					this.list();
					return this.read(key, isWanted);
				}
				this.unread.set(entry.file, describeFault(error));
			}
		}
		return opened;
	}

	/** The file appears whole or not at all, even if the power fails. */
	add(label: Label, content: Content): void {
		const versioned = {schema_version: historyVersion, ...content};
		const fault = this.#whyInvalid(versioned, label);
		if (fault) throw new UserError(`a session cannot be kept: ${fault}`);
		const entry = newEntry(this.path, label);
		const {key, file} = entry;
		fs.mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
		const bytes = zlib.gzipSync(JSON.stringify(versioned));
		replaceFile(file, bytes, {draft: file + draftEnding, flush: true});
		getOrCreate(this.entries, key, () => []).push(entry);
	}

	remove(entries: Iterable<Entry>): void {
		for (const entry of entries) {
			fs.rmSync(entry.file, {force: true});
			const others = this.entries.get(entry.key)?.filter(({file}) => file !== entry.file) ?? [];
			if (others.length > 0) this.entries.set(entry.key, others);
			else this.entries.delete(entry.key);
		}
	}

	/** Also what is damaged or too new, since a person who asks for this wants nothing left. */
	removeAll(): void {
		for (const name of listNames(this.path) ?? [])
			fs.rmSync(path.join(this.path, name), {recursive: true, force: true});
		this.list();
	}

	/** Removes the drafts of writers that were killed. */
	removeOldDrafts(): void {
		for (const file of this.#drafts)
			if ((statOf(file)?.mtimeMs ?? 0) < Date.now() - hour) fs.rmSync(file, {force: true});
	}

	/** A listing that a writer interrupts may miss both the old file and the new one. */
	#filesIn(folder: string, triesLeft = 3): string[] {
		try {
			const before = versionAt(folder);
			const names = fs.readdirSync(folder);
			if (versionAt(folder) !== before && triesLeft > 0)
				return this.#filesIn(folder, triesLeft - 1);
			this.unread.delete(folder);
			return names.map((name) => `${folder}${path.sep}${name}`);
		} catch (error) {
			// A folder that cannot be reached, as under a home that is not ours, holds nothing of ours.
			if (exists(folder)) this.unread.set(folder, causeOf(error));
			return [];
		}
	}

	#entryAt(file: string): Entry | undefined {
		const entry = entryAt(file);
		if (!entry && /^[^.].*\.json(\.gz)?$/.test(path.basename(file)))
			this.unread.set(file, 'not named by this version of crew-top; a newer one may read it');
		return entry;
	}

	#parse(entry: Entry): Content {
		const {file} = entry;
		const bytes = fs.readFileSync(file);
		const json = file.endsWith('.gz')
			? zlib.gunzipSync(bytes, {maxOutputLength: documentLimit})
			: bytes;
		const content = parseJsonDocument(new TextDecoder().decode(json));
		const version = content.schema_version;
		if (version !== historyVersion && /^crew-top\.history\.v\d+$/.test(`${version}`))
			throw new NewerVersion(`written by a newer crew-top, as ${version}; upgrade to read it`);
		const fault = this.#whyInvalid(content, entry);
		if (fault) throw new DamageError(fault);
		return content as Content;
	}
}

class NewerVersion extends UserError {}

function describeFault(error: unknown): string {
	const isDamage = !(error instanceof NewerVersion) && !('syscall' in (error as object));
	return isDamage ? `damaged (${causeOf(error)}); remove it to go on without it` : causeOf(error);
}
