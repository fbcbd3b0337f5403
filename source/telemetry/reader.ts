// Tracks the records of one session, and finds the agent that each belongs to.

import type {Reader} from '../parsing/format.ts';
import {type Digest, DigestMap, noDigest} from '../store/digest.ts';
import {getOrCreate} from '../store/maps.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import type {TrackingRules} from '../tracking/agent/session-writer.ts';
import {SessionTracker} from '../tracking/session/session-tracker.ts';
import {Conversation, type Emit} from './conversation.ts';
import {Identity} from './identity.ts';
import type {Sender, TelemetryRecord} from './records.ts';
import {hostAndProjectOf, isSpan, titleCallWithin} from './sorter.ts';

type Prompted = {readonly conversation: Conversation; readonly at: number};

export class TelemetryReader implements Reader<TelemetryRecord> {
	readonly #tracker: SessionTracker;
	readonly #firstSpans: ReadonlyMap<string, number>;
	readonly #seen = new DigestMap();
	readonly #conversations = new Map<string, Conversation>();
	/** Conversations that only make a title, each with the one that pays for it. */
	readonly #titleCalls = new Map<string, {readonly owner: Conversation; prompts: number}>();
	/** The latest prompt by a person on each host and project. */
	readonly #lastPrompts = new Map<string, Prompted>();
	/**
	 * Codex sessions with no project yet, by the trace of a turn. A span of that trace names the
	 * folder.
	 */
	readonly #awaitingProject = new Map<Digest, Conversation>();
	readonly #programsWithSpans = new Set<string>();

	/** `firstSpans` says when each program was first seen to send a span, from any session. */
	constructor(rules: TrackingRules, firstSpans: ReadonlyMap<string, number>) {
		this.#tracker = new SessionTracker(rules);
		this.#firstSpans = firstSpans;
	}

	read(record: TelemetryRecord): void {
		if (this.#seen.get(record.id) !== undefined) return;
		this.#seen.set(record.id, 0);
		const {sender, step, key = noDigest} = record;
		this.#noteFirstSpans(record.at);
		if (step.type === 'folder') {
			this.#awaitingProject.get(key)?.identity.describe({project: step.name});
			this.#awaitingProject.delete(key);
			return;
		}
		if (this.#readTitleCall(record)) return;
		const session = this.#conversationOf(sender.session as string, sender);
		const conversation = sender.subagent
			? this.#childOf(session, sender.subagent, sender)
			: session;
		conversation.identity.describe(sender);
		if (isSpan(record)) session.identity.noteSpan();
		if (step.type === 'prompt') this.#notePrompt(conversation, record);
		if (step.type === 'result' && step.isSpawned)
			conversation.identity.describe({isHeadless: true});
		if (step.type === 'spawn')
			this.#childOf(session, step.child, sender).identity.setName(step.name);
		else conversation.read(record);
	}

	timelines(): SessionTimeline[] {
		this.#noteFirstSpans(endOfTime);
		return this.#tracker.timelines();
	}

	readonly #emit: Emit = ({at, file, line}, identity, action, thread = identity.thread) => {
		this.#tracker.read({at, file, line, thread, id: noDigest, action});
	};

	#conversationOf(id: string, sender: Sender): Conversation {
		const create = (): Conversation =>
			new Conversation(new Identity(id, sender, this.#programsWithSpans), this.#emit);
		return getOrCreate(this.#conversations, id, create);
	}

	#childOf(parent: Conversation, id: string, sender: Sender): Conversation {
		const child = this.#conversationOf(id, sender);
		child.joinTo(parent);
		return child;
	}

	#noteFirstSpans(upTo: number): void {
		for (const [program, at] of this.#firstSpans) {
			if (at > upTo || this.#programsWithSpans.has(program)) continue;
			this.#programsWithSpans.add(program);
			for (const each of this.#conversations.values()) each.reconsiderSilence(at);
		}
	}

	#notePrompt(conversation: Conversation, {at, sender, key}: TelemetryRecord): void {
		const {identity} = conversation;
		if (key) identity.noteTraceId();
		if (conversation.parent) return;
		if (sender.opensTitleCalls && !sender.isHeadless)
			this.#lastPrompts.set(hostAndProjectOf(sender), {conversation, at});
		if (sender.namesFolderInSpan && key && !identity.thread.telemetry?.project)
			this.#awaitingProject.set(key, conversation);
	}

	/**
	 * Returns whether the record belongs to a conversation that only makes a title. A person may
	 * choose the same settings, so a second prompt or a tool call makes it a session after all.
	 */
	#readTitleCall(record: TelemetryRecord): boolean {
		const {at, sender, step} = record;
		const id = sender.session as string;
		if (step.type === 'opened' && step.mayBeTitleCall && !this.#conversations.get(id)?.parent) {
			const last = this.#lastPrompts.get(hostAndProjectOf(sender));
			if (last && at - last.at < titleCallWithin) {
				this.#titleCalls.set(id, {owner: last.conversation, prompts: 0});
			}
		}
		const call = this.#titleCalls.get(id);
		if (!call) return false;
		if (step.type === 'response') call.owner.read({...record, step: {...step, isAside: true}});
		if (step.type === 'prompt') call.prompts++;
		const isSession = call.prompts > 1 || step.type === 'decision' || step.type === 'result';
		if (isSession) this.#titleCalls.delete(id);
		return !isSession;
	}
}
