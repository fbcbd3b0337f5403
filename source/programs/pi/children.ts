// Who the sub-agents of a `subagent` call are. The call stands for them from the start. A child may
// also write `<parent's file name>/<run id>/run-<n>/session.jsonl`, and is then the same sub-agent.
import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, listOf, oneLineOf, parseFields} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {withoutGz} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import {madeUpId} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {SubagentFacts, Thread} from '../../tracking/events.ts';

/** A call with an `action` only lists, asks about or steers other runs. */
export const startsSubagents = ({name, arguments: input}: JsonObject): boolean =>
	name === 'subagent' && !fieldsOf(input).action;

/** The children of a call that `parent` made at that time. */
export function childrenOf(parent: Thread, call: JsonObject, at: number): Thread[] {
	return rolesOf(fieldsOf(call.arguments)).map((role, index) => {
		const id = madeUpId(`${ownerOf(parent)} ${at} ${textOf(call.id)} ${index}`);
		return under(parent, {id, kind: 'agent', role, hasNoLog: true});
	});
}

const ownerOf = ({subagent, session}: Thread): string => subagent?.id ?? session;

const under = (parent: Thread, subagent: SubagentFacts): Thread => ({
	...parent,
	session: ownerOf(parent),
	subagent,
});

/** Nothing says when one step of a chain gives way to the next, so a chain is one run. */
function rolesOf(input: JsonObject): (string | undefined)[] {
	const roleOf = ({agent}: JsonObject): string | undefined => oneLineOf(agent);
	const [chain, tasks] = [listOf(input.chain), listOf(input.tasks)];
	if (chain.length > 0) return [chain.map(roleOf).join('+')];
	return (tasks.length > 0 ? tasks : [input]).map(roleOf);
}

/** If a session's header is torn or cut off, its file's name still ends in its id. */
export const threadByName = (file: string): Thread => ({
	program: 'pi',
	session: path.parse(withoutGz(file)).name.replace(/^.*?Z_/, ''),
});

const childPath = /^(.*)\/([^/]+)\/(?:run-(\d+)|async-[^/]+)\/[^/]+$/;

/** The sub-agent whose file this is, if it is one's. */
export function childInFile(file: string, header: JsonObject, disk: Disk): Thread | undefined {
	const [, stem = '', run = '', index = '0'] = childPath.exec(file) ?? [];
	if (!/\/(\d{4}-[^/]*Z_[^/]+|session)$/.test(stem)) return undefined;
	const parentFile =
		disk.modifiedAt(`${stem}.jsonl`) === undefined ? `${stem}.jsonl.gz` : `${stem}.jsonl`;
	const {header: parentHeader, calls} = readParent(parentFile, disk);
	const byName = threadByName(parentFile);
	const parent = childInFile(parentFile, parentHeader, disk) ?? {
		...byName,
		session: textOf(parentHeader.id) ?? byName.session,
		folder: textOf(parentHeader.cwd ?? header.cwd),
	};
	const call = calls.find((each) => each.run === run) ?? pendingCallFor(file, header, calls, disk);
	const children = call ? childrenOf(parent, call.block, call.at) : [];
	const isChain = Boolean(fieldsOf(call?.block.arguments).chain);
	const facts = children[isChain ? 0 : Number(index)]?.subagent;
	const id = facts?.id ?? madeUpId(`${ownerOf(parent)} ${run} ${index}`);
	return under(parent, {id, kind: 'agent', role: facts?.role});
}

/** `run` is the run id in the call's result. */
type SubagentCall = {readonly block: JsonObject; readonly at: number; run?: unknown};

function readParent(file: string, disk: Disk): {header: JsonObject; calls: SubagentCall[]} {
	let header: JsonObject = {};
	const calls: SubagentCall[] = [];
	for (const text of disk.lines(file)) {
		if (!/"(session|subagent)"/.test(text)) continue;
		const line = parseFields(text.trim());
		if (line.type === 'session') header = line;
		const {content, toolCallId, details} = fieldsOf(line.message);
		const at = timeOf(textOf(line.timestamp)) ?? 0;
		calls.push(
			...listOf(content)
				.filter(startsSubagents)
				.map((block) => ({block, at})),
		);
		const answered = toolCallId ? calls.findLast(({block}) => block.id === toolCallId) : undefined;
		if (answered) answered.run = fieldsOf(details).asyncId ?? fieldsOf(details).runId;
	}
	return {header, calls};
}

/**
 * No result names the run while it goes on in the foreground. It then belongs to the last reply
 * before it began and, of that reply's calls, to the one whose task is in its first prompt.
 */
function pendingCallFor(
	file: string,
	header: JsonObject,
	calls: readonly SubagentCall[],
	disk: Disk,
): SubagentCall | undefined {
	const start = timeOf(textOf(header.timestamp)) ?? Infinity;
	const reply = calls.findLast(({at}) => at <= start);
	const candidates = calls.filter(({at, run}) => at === reply?.at && run === undefined);
	if (candidates.length < 2) return candidates[0];
	const prompt = firstPromptOf(file, disk);
	const isAsked = ({block}: SubagentCall): boolean => {
		const input = fieldsOf(block.arguments);
		const steps = [input, ...listOf(input.tasks), ...listOf(input.chain)];
		return steps.some(({task}) => typeof task === 'string' && prompt.includes(task));
	};
	return candidates.find(isAsked) ?? candidates[0];
}

function firstPromptOf(file: string, disk: Disk): string {
	for (const text of disk.lines(file)) {
		const {role, content} = fieldsOf(parseFields(text.trim()).message);
		if (role === 'user')
			return (
				textOf(content) ??
				listOf(content)
					.map((block) => block.text)
					.join('\n')
			);
	}
	return '';
}
