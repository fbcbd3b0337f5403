// Reads this machine as another crew-top has asked, and keeps that one up to date.

import {isDeepStrictEqual} from 'node:util';
import {shownPath} from '../../harnesses/shown-path.ts';
import type {FarAnswer, StreamRequest, WatchRequest} from '../../hosts/messages.ts';
import {packParts} from '../../hosts/pack.ts';
import type {PartSender} from '../../hosts/sender.ts';
import type {Request} from '../../input/finding/discovery.ts';
import {Follower} from '../../input/following/follower.ts';
import {startSaving} from '../../input/following/saving.ts';
import {Inputs} from '../../input/inputs.ts';
import {selectForFarJump} from '../../jump/far-jump.ts';
import {peekAtPane} from '../../jump/peek.ts';
import {ClientWatch} from '../../processes/client-watch.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {sum} from '../../store/numbers.ts';
import {minute, second} from '../../text/duration.ts';
import type {Options} from '../flags/options.ts';

/** After sending, it rests for this many times as long as that took. */
const restPerSend = 3;

export class Server {
	readonly watch: WatchRequest;
	/** Ends once all that was first asked for has been sent. */
	readonly loaded: Promise<void>;
	readonly #inputs: Inputs;
	readonly #sender: PartSender;
	readonly #rules: Rules;
	readonly #tmux = new ClientWatch();
	#window: number;
	#follower: Follower | undefined;
	#timer: NodeJS.Timeout | undefined;
	#restUntil = 0;
	#isStopped = false;

	constructor(options: Options, watch: WatchRequest, sender: PartSender) {
		const {window = Infinity, follow, format, rules = {}} = watch;
		this.watch = watch;
		this.#sender = sender;
		this.#window = window;
		this.#rules = {
			...rules,
			stallAfterByAgent: new Map(Object.entries(rules.stallAfterByAgent ?? {})),
		};
		const request: Request = {
			...options,
			all: true,
			live: follow,
			formats: options.formats.filter(({name}) => format === undefined || name === format),
			withUnlogged: Boolean(watch.withUnlogged),
			needs: watch.onlyPresent ? 'present' : undefined,
			history: watch.withoutHistory ? undefined : options.history,
			cacheFolder: watch.withoutCache ? undefined : options.cacheFolder,
		};
		this.#inputs = new Inputs(request, this.#rules, Date.now() - window);
		this.loaded = this.#load(options.poll);
	}

	/** For when a late request starts another server. */
	stop(): void {
		this.#isStopped = true;
		this.#follower?.stop();
	}

	async widen(window = Infinity): Promise<void> {
		await this.loaded;
		this.#window = window;
		if (this.#follower) return this.#moveWindow();
		await this.#inputs.reachBack(Date.now() - window);
		this.#send();
	}

	/** It takes only an agent's pane, since the ssh key in use may be limited to `crew-top stream`. */
	async actOnPane({type, pane}: StreamRequest & {pane: string}): Promise<FarAnswer> {
		await this.loaded;
		if (!this.#panes.has(pane)) return {cause: 'it is no longer in that pane'};
		return type === 'peek' ? peekAtPane(pane) : selectForFarJump(pane);
	}

	get #panes(): Set<string> {
		const {processes, local} = this.#inputs;
		return new Set([
			...processes.panesOfSessions.flat(),
			...local.unlogged.flatMap(({panes = []}) => panes),
		]);
	}

	async #load(polls: boolean): Promise<void> {
		const inputs = this.#inputs;
		await inputs.load();
		if (this.#panes.size > 0) await this.#tmux.ask();
		this.#send();
		if (!this.watch.follow || this.#isStopped) return;

		const saving = startSaving(inputs, () => this.#sendSoon());
		this.#follower = new Follower(inputs, () => {
			saving.noteChange();
			this.#sendSoon();
		});
		void this.#follower.start(polls);
		setInterval(() => this.#moveWindow(), minute);
		setInterval(() => this.#checkForKeys(), second);
	}

	#moveWindow(): void {
		if (this.#inputs.window.moveTo(Date.now() - this.#window)) this.#follower?.search();
	}

	async #checkForKeys(): Promise<void> {
		if (!this.#tmux.isDue || this.#panes.size === 0) return;
		const before = this.#tmux.clients;
		await this.#tmux.ask();
		if (!isDeepStrictEqual(before, this.#tmux.clients)) this.#sendSoon();
	}

	#sendSoon(): void {
		// If the near side has stopped reading, changes are put together here and do not pile up in the pipe.
		const send = (): void =>
			process.stdout.writableNeedDrain ? void process.stdout.once('drain', send) : this.#send();
		this.#timer ??= setTimeout(send, Math.max(0, this.#restUntil - performance.now()));
	}

	#send(): void {
		if (this.#isStopped) return;
		const began = performance.now();
		this.#timer = undefined;
		const inputs = this.#inputs;
		const {machine, identity, unlogged, unread, reports} = inputs.local;
		const {follow, onlyPresent} = this.watch;
		const panes = this.#panes;
		const clients = this.#tmux.clients.filter(({pane}) => panes.has(pane));
		this.#sender.update(packParts(machine, inputs.searches.since, this.#rules), {
			identity,
			sleeps: machine.sleeps,
			unlogged,
			clients: clients.map(({pane, attachedAt, lastKeyAt}) => ({pane, attachedAt, lastKeyAt})),
			unread: unread.map(({path, cause}) => ({path: shownPath(path, this.#rules), cause})),
			skipped: sum(reports.map(({skipped}) => skipped)),
			undeletedFrom: follow || onlyPresent ? undefined : inputs.undeletedFrom,
			newestTooOld: follow || reports.length > 0 ? undefined : inputs.newestTooOld(),
		});
		this.#restUntil = performance.now() + restPerSend * (performance.now() - began);
	}
}
