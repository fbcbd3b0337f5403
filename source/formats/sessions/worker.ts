import type {AgentHistory} from '../../crew/agent-history.ts';
import {always, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {type Digest, noDigest} from '../../store/digest.ts';
import type {Row} from '../format.ts';
import {Checklist} from './checklist.ts';
import {Gauges} from './gauges.ts';
import {type Names, shortId} from './names.ts';
import {OwnPost, type Post} from './post.ts';
import type {Ending, Result, Step} from './steps.ts';
import type {Team} from './team.ts';
import {type Block, type Circumstances, Turn} from './turn.ts';

/** What the agents of one project share. */
export type Project = {readonly timeline: Timeline; readonly names: Names; readonly rules: Rules};

/** What a session and a sub-agent have in common: both take turns, call tools and spend tokens. */
export abstract class Worker implements Circumstances {
	abstract readonly grace: number;
	abstract readonly isSubagent: boolean;
	abstract readonly isDrivenByPerson: boolean;
	abstract readonly mayHidePrompt: boolean;
	abstract readonly block: Block | undefined;
	abstract readonly team: Team;
	stallLimit: number | undefined;
	post: Post;
	/** Missing until it has done something that makes it an agent worth listing. */
	history: AgentHistory | undefined;
	/** The time of its latest step. */
	clock = always;
	readonly id: string;
	readonly project: Project;
	readonly turn = new Turn(this);
	readonly gauges: Gauges;
	readonly checklist: Checklist;
	protected readonly ownPost: OwnPost;

	constructor(project: Project, subject: Subject & {readonly agent: string}) {
		this.id = subject.agent;
		this.project = project;
		this.ownPost = new OwnPost(project.timeline, subject);
		this.post = this.ownPost;
		this.gauges = new Gauges(this.post, project.rules, subject.work !== undefined);
		this.checklist = new Checklist(project.timeline, shortId(this.id));
	}

	/** Its subject in its project's timeline, whichever post it has. */
	get ownSubject(): Subject {
		return this.ownPost.subject();
	}

	/** Acts on the steps that mean the same for every worker. */
	read(step: Step): void {
		const {action} = step;
		switch (action.type) {
			case 'output':
				this.respond(step, action.message, action.mayEnd);
				break;
			case 'call':
				this.respond(step, action.message, false);
				this.turn.calls.push({call: action, row: step});
				if (action.spawn) this.team.open(step, this, action.call, action.spawn);
				break;
			case 'result':
				this.#result(step, action);
				break;
			case 'progress':
				if (!this.turn.isBusy(step.at)) break;
				this.sign(step);
				this.turn.progress(step);
				break;
			case 'begin':
				this.turn.supersede(step);
				this.stop(step, 'finished');
				this.begin(step);
				break;
			case 'wake':
				if (!this.turn.isOn(step.at)) this.begin(step, true);
				break;
			case 'retry':
				this.list(step);
				this.turn.retry(step, action.isRateLimit ? 'rate-limited' : 'retrying');
				break;
			case 'end':
				this.#end(step, action.ending);
				break;
			case 'todos':
				this.checklist.restate(step, action.todos, this.ownSubject);
				break;
			case 'model': {
				const {requested, served, effort: requestedEffort} = action;
				this.gauges.useModel(step, this.list(step), {requested, served, requestedEffort});
			}
		}
	}

	/** Ends the turn, if one is on, and whatever was running in the foreground of it. */
	stop(row: Row, ending: Ending): void {
		this.dropCalls(row);
		this.turn.finish(row, ending);
	}

	/** To be called after every change. */
	update(row: Row): void {
		this.history?.doing.set(row.at, this.doing);
		this.turn.forecast(row);
	}

	flush(): void {
		this.turn.flush();
		this.ownPost.flush();
		this.checklist.flush();
	}

	protected get doing(): string | undefined {
		const {doing, ending} = this.turn;
		return doing ?? (ending === 'finished' || ending === 'interrupted' ? undefined : ending);
	}

	/** Makes it a listed agent, if it is not one yet. */
	protected abstract list(row: Row): AgentHistory;

	protected begin(row: Row, mayEnd = false): void {
		this.sign(row);
		this.turn.begin(row, mayEnd);
	}

	protected respond(row: Row, message: Digest, mayEnd: boolean): void {
		this.sign(row);
		// The model is asked again only once every call has its result, whether that was logged or not.
		if (this.turn.isNew(message)) this.dropCalls(row);
		this.turn.respond(row, message, mayEnd);
	}

	#end(row: Row, ending: Ending): void {
		if (ending === 'interrupted') {
			if (this.history) this.gauges.mark(row, 'interrupt', 'was interrupted');
		} else if (ending !== 'finished' && this.turn.isOn(row.at)) {
			this.gauges.mark(row, 'event', ending === 'failed' ? 'turn failed' : `was ${ending}`);
		}
		this.stop(row, ending);
	}

	protected sign(row: Row): void {
		this.list(row).signs.add(row.at);
		this.checklist.keepAlive(row.at);
		this.gauges.keepAlive(row.at);
	}

	protected dropCalls(row: Row): void {
		if (this.turn.calls.length === 0) return;
		for (const {call} of this.turn.calls.splice(0)) {
			if (call.spawn) this.team.close(row, this, call.call, undefined);
		}
	}

	#result(row: Row, result: Result): void {
		const {calls} = this.turn;
		const position = calls.findIndex(({call}) => call.call === result.call);
		const call = position < 0 ? undefined : calls.splice(position, 1)[0]?.call;
		if (call?.spawn || result.child) this.team.close(row, this, result.call, result);
		if (this.turn.ending) return;
		this.sign(row);
		this.turn.progress(row);
		this.gauges.countFailure(row, call ? result.failure : noDigest, call?.tool);
	}
}
