import type {Format} from '../parsing/format.ts';
import type {Program} from '../parsing/program.ts';
import type {AgentCommand} from '../processes/agent-scan.ts';
import type {CreateObserver} from '../processes/observer.ts';
import type {Dialect} from '../telemetry/dialect.ts';
import type {TrackingEvent} from '../tracking/events.ts';

/** How a coding agent runs shell commands, and how a person allows one for good. */
export type Shell = {
	readonly tools: readonly string[];
	/** The rule that allows a command such as `npm test`, with any arguments. */
	readonly rule: (command: string) => string;
	/** Ends the sentence "Its rules go …". */
	readonly rulesGo: string;
};

/** What crew-top can show of a coding agent, in the words of the manual's table. */
export type Shows = {
	/** `live` is learned from the running program, and `guessed` from a call that is overdue. */
	readonly permissionPrompts: 'recorded' | 'live' | 'live, in tmux' | 'guessed' | 'no';
	/** What is checked to find a session's process. */
	readonly process: string;
	readonly sprints: 'branches' | 'folders';
};

/** All that is known of one coding agent. */
export type ProgramFormat = Pick<Format<TrackingEvent>, 'name' | 'kinds' | 'companions'> & {
	/** What its makers call it. */
	readonly title: string;
	readonly shows: Shows;
	/** Missing if crew-top sees none of its prompts for commands. */
	readonly shell?: Shell;
	/** Where its files are, and how a session is resumed. */
	readonly program: Program;
	/** How its process is recognised before it has written anything. */
	readonly command: AgentCommand;
	/** How its running processes are found and asked. */
	readonly createObserver: CreateObserver;
	/** How it words its OpenTelemetry, if crew-top reads that. */
	readonly dialect?: Dialect;
};
