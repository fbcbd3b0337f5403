// A folder of values under keys. Nothing here may fail a command: an entry that cannot be read is
// missing, and one that cannot be written is left out.

import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import {crc32} from 'node:zlib';
import {digest} from '../store/digest.ts';
import {replaceFile} from '../system/replace-file.ts';
import {describeWriteFailure, listNames, statOf} from '../system/stat.ts';
import {day} from '../text/duration.ts';
import {codeOf, isTooDeep} from '../text/user-error.ts';

export const cacheLimit = 512 * 2 ** 20;
const keptFor = 30 * day;
/** An entry's file ends in the CRC-32 of the rest. */
const checksumSize = 4;

export class CacheStore {
	/** Why nothing more is written, if that is so. */
	trouble: string | undefined;
	readonly #folder: string;
	readonly #limit: number;
	#hasFolder = false;
	#trimAt = 0;

	constructor(folder: string, limit = cacheLimit) {
		this.#folder = folder;
		this.#limit = limit;
	}

	get(key: string): unknown {
		try {
			const bytes = fs.readFileSync(this.#fileOf(key));
			const body = bytes.subarray(0, -checksumSize);
			if (crc32(body) !== bytes.readUInt32LE(body.length)) return undefined;
			const [storedKey, value] = v8.deserialize(body) as [string, unknown];
			return storedKey === key ? value : undefined;
		} catch {
			return undefined;
		}
	}

	/** The entry appears whole or not at all, whoever else writes it and whenever this process dies. */
	set(key: string, value: unknown): void {
		if (this.trouble) return;
		try {
			const body = v8.serialize([key, value]);
			const checksum = Buffer.alloc(checksumSize);
			checksum.writeUInt32LE(crc32(body));
			if (!this.#hasFolder) fs.mkdirSync(this.#folder, {recursive: true, mode: 0o700});
			this.#hasFolder = true;
			this.#trimAt = 0;
			replaceFile(this.#fileOf(key), Buffer.concat([body, checksum]));
		} catch (error) {
			if (isTooDeep(error)) return;
			if (!codeOf(error)) throw error;
			this.trouble = describeWriteFailure(this.#folder, error);
		}
	}

	/** Removes what was written long ago, then the oldest of what is over the limit. */
	trim(): void {
		if (Date.now() < this.#trimAt) return;
		this.#trimAt = Date.now() + day;
		this.#hasFolder = false;
		const entries = (listNames(this.#folder) ?? []).flatMap((name) => {
			const file = path.join(this.#folder, name);
			const stats = statOf(file);
			return stats?.isFile() ? {file, size: stats.size, writtenAt: stats.mtimeMs} : [];
		});
		let total = 0;
		for (const {file, size, writtenAt} of entries.sort((a, b) => b.writtenAt - a.writtenAt)) {
			total += size;
			if (total > this.#limit || writtenAt < Date.now() - keptFor) fs.rm(file, () => {});
		}
	}

	clear(): void {
		for (const name of listNames(this.#folder) ?? [])
			fs.rm(path.join(this.#folder, name), () => {});
	}

	#fileOf(key: string): string {
		return path.join(this.#folder, digest(key).toString(36));
	}
}
