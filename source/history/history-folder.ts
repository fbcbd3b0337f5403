// The history's files. No file is ever changed: a writer adds one that holds all that it has read and
// its news, and only then removes those that it read. Two writers at once, or one that is killed, leave
// several files with one key, and every reader merges those. So no lock is needed, and nothing is lost.

import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import {parseJsonDocument} from '../parsing/validation.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {exists, listNames, statOf, versionAt} from '../system/stat.ts';
import {hour} from '../text/duration.ts';
import {causeOf, codeOf, DamageError, UserError} from '../text/user-error.ts';

const historyVersion = 'crew-top.history.v1';

/** What a file's name tells, so that most files need not be opened. */
export type Label = {
	/** Files with the same key belong together. */
	readonly key: string;
	/** The newest time in it that matters. */
	readonly lastAt: number;
	/** Set if it holds a timeline. It stands for the rows that the timeline was tracked from. */
	readonly stamp: string | undefined;
	readonly hasStretches: boolean;
};

export type Entry = Label & {readonly file: string};

/** Returns nothing if the value is the `Content` that a file with that label should have. */
type WhyInvalid = (value: unknown, label: Label) => string | undefined;

const namePattern = /^([a-z\d]+)_(\d+)_([a-z\d]*)_(p?)_[a-z\d]+\.json(\.gz)?$/;
const draftEnding = '.draft';
/** The same limit as for any other file that is read whole. */
const largestFile = 256 * 2 ** 20;

export class HistoryFolder<Content extends object> {
	readonly path: string;
	/** Why each of these files, or the folder, could not be read. */
	readonly unread = new Map<string, string>();
	/** The files by their keys, as last listed. */
	entries = new Map<string, Entry[]>();
	#drafts: string[] = [];
	readonly #whyInvalid: WhyInvalid;

	constructor(folder: string, whyInvalid: WhyInvalid) {
		this.#whyInvalid = whyInvalid;
		this.path = folder;
	}

	list(): void {
		this.unread.delete(this.path);
		const names = this.#listNames();
		const entries = names.flatMap((name) => this.#entryOf(name) ?? []);
		this.entries = groupBy(entries, ({key}) => key);
		this.#drafts = names.filter((name) => name.endsWith(draftEnding));
		for (const file of this.unread.keys())
			if (file !== this.path && !names.includes(path.basename(file))) this.unread.delete(file);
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
		const {key, stamp = '', hasStretches} = label;
		const lastAt = Math.max(0, Math.ceil(label.lastAt));
		const unique = Math.random().toString(36).slice(2).padEnd(1, '0');
		const name = `${key}_${lastAt}_${stamp}_${hasStretches ? 'p' : ''}_${unique}.json.gz`;
		const file = path.join(this.path, name);
		const draft = file + draftEnding;
		fs.mkdirSync(this.path, {recursive: true, mode: 0o700});
		try {
			const bytes = zlib.gzipSync(JSON.stringify(versioned));
			fs.writeFileSync(draft, bytes, {mode: 0o600, flush: true});
			fs.renameSync(draft, file);
		} catch (error) {
			fs.rmSync(draft, {force: true});
			throw error;
		}
		getOrCreate(this.entries, key, () => []).push({...label, lastAt, file});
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
		for (const file of this.#drafts.map((name) => path.join(this.path, name)))
			if ((statOf(file)?.mtimeMs ?? 0) < Date.now() - hour) fs.rmSync(file, {force: true});
	}

	/** A listing that a writer interrupts may miss both the old file and the new one. */
	#listNames(triesLeft = 3): string[] {
		try {
			const before = versionAt(this.path);
			const names = fs.readdirSync(this.path);
			const isSettled = versionAt(this.path) === before || triesLeft === 0;
			return isSettled ? names : this.#listNames(triesLeft - 1);
		} catch (error) {
			// A folder that cannot be reached, as under a home that is not ours, holds nothing of ours.
			if (exists(this.path)) this.unread.set(this.path, causeOf(error));
			return [];
		}
	}

	#entryOf(name: string): Entry | undefined {
		const file = `${this.path}${path.sep}${name}`;
		const [, key, lastAt, stamp, stretches] = namePattern.exec(name) ?? [];
		if (key) {
			const hasStretches = stretches === 'p';
			return {file, key, lastAt: Number(lastAt), stamp: stamp || undefined, hasStretches};
		}
		if (/^[^.].*\.json(\.gz)?$/.test(name))
			this.unread.set(file, 'not named by this version of crew-top; a newer one may read it');
		return undefined;
	}

	#parse(entry: Entry): Content {
		const {file} = entry;
		const bytes = fs.readFileSync(file);
		const json = file.endsWith('.gz')
			? zlib.gunzipSync(bytes, {maxOutputLength: largestFile})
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
