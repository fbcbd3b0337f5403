// Synthetic sessions, as files in a Claude Code home.
import fs from 'node:fs';
import path from 'node:path';
import {slugOf} from '../../../support/transcripts.js';
import {Transcript} from './transcript.js';

const minute = 60_000;

function fileOf(home, {project, sessionId, agentId}) {
	const stem = path.join(home, 'projects', slugOf(project), sessionId);
	return agentId ? path.join(stem, 'subagents', `agent-${agentId}.jsonl`) : `${stem}.jsonl`;
}

/**
 * Appends what a session and its sub-agents have added, dated so that it ends at `end`, and gives
 * each file the time of its last line. Returns how many files, lines and bytes that was.
 */
export function save(home, session, end = session.now, {hasFinalNewline = true} = {}) {
	const shift = end - session.now;
	const written = {files: 0, lines: 0, bytes: 0};
	for (const transcript of [session, ...session.subagents.splice(0)]) {
		const file = fileOf(home, transcript);
		const lines = transcript.take(shift);
		const content = hasFinalNewline ? lines.join('') : lines.join('').trimEnd();
		const modified = new Date(transcript.now + shift);
		fs.mkdirSync(path.dirname(file), {recursive: true});
		fs.appendFileSync(file, content);
		fs.utimesSync(file, modified, modified);
		written.files++;
		written.lines += lines.length;
		written.bytes += Buffer.byteLength(content);
	}
	session.now = end;
	return written;
}

/** A finished session. In its middle turn, sub-agents each give so many `responses`. */
export function sessionOf(project, {turns, subagents = 0, responses}) {
	const session = new Transcript({project});
	for (let turn = 0; turn < turns; turn++) {
		const delegates = subagents > 0 && turn === Math.floor(turns / 2);
		session.turn(delegates ? {meanwhile: () => session.delegate(subagents, responses)} : {});
	}
	return session;
}

/**
 * 350 MB in 272 transcripts, which ended over the last 12 hours. As in the recordings, sub-agents
 * write three files in four and 45% of the bytes. The recordings all end in a newline. Here every
 * other session does not, because such files are harder to cache.
 */
export function writeBusyDay(home, project) {
	return Array.from({length: 68}, (_, index) => {
		const session = sessionOf(project, {turns: 118, subagents: 3, responses: 203});
		const end = Date.now() - (index + 1) * 10 * minute;
		return {session, ...save(home, session, end, {hasFinalNewline: index % 2 === 0})};
	});
}
