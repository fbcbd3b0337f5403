// Flags and settings, checked and combined. Flags win.

import {parseWindow, type TimeWindow} from '../../crew/query/view.ts';
import type {HistorySettings} from '../../history/history-store.ts';
import type {HostSetting} from '../../hosts/launch.ts';
import type {Request} from '../../input/finding/discovery.ts';
import type {ExtraRoots} from '../../input/finding/roots.ts';
import {formats} from '../../input/formats.ts';
import type {Format} from '../../parsing/format.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {
	type AlertSettings,
	checkedHostName,
	loadSettings,
	stallLimitOf,
} from '../../settings/settings.ts';
import {cacheFolder, historyFolder} from '../../system/folders.ts';
import {day} from '../../text/duration.ts';
import {didYouMean, knownName, nearest} from '../../text/suggestions.ts';
import {parseTypedTime, timeExamples} from '../../text/typed-time.ts';
import {UsageError} from '../../text/user-error.ts';
import type {Arguments, Flags} from './arguments.ts';
import type {CommandName} from './table.ts';
import {commandTable, formatNames} from './table.ts';

export type Options = {
	readonly paths: readonly string[];
	readonly flags: Flags;
	readonly formats: readonly Format[];
	/** Take the sessions of every project. */
	readonly all: boolean;
	readonly extraRoots: ExtraRoots | undefined;
	/** Ask the running programs what their sessions are doing. */
	readonly withProcesses: boolean;
	readonly withUnlogged: boolean;
	readonly extraPrograms: readonly string[] | undefined;
	readonly jumpCommand: string | undefined;
	readonly nameCommand?: Request['nameCommand'];
	readonly cacheFolder: string | undefined;
	readonly history: HistorySettings | undefined;
	readonly hosts: readonly HostSetting[];
	readonly hurry: Request['hurry'];
	readonly needs: Request['needs'];
	readonly rules: Rules;
	readonly alerts: AlertSettings;
	readonly speed: number | undefined;
	readonly poll: boolean;
	readonly ascii: boolean;
};

/** These ask only who needs a person now. */
const asksForNeeds: readonly CommandName[] = ['status', 'jump', 'peek', 'claude-status-line'];
const showsPresent: readonly CommandName[] = ['live', 'snapshot', ...asksForNeeds];

const hurries: Partial<Record<CommandName, Request['hurry']>> = {
	status: 'status',
	jump: 'jump',
	peek: 'jump',
};

export function resolveOptions({command, operands: paths, flags}: Arguments): Options {
	const settings = loadSettings(flags.config);
	if (flags.utc ?? settings.utc) process.env.TZ = 'UTC';
	// Checked now, so that a slip is not reported only after a long log has been read.
	if (flags.at !== undefined) timeOfFlag(flags.at, Date.now());
	if (flags.since !== undefined) windowOfFlag(flags.since, Date.now());
	const format = flags.format && knownName('format', flags.format, formatNames);
	const {alerts = {}, isHistoryOn = true, keepHistoryFor: keepFor = 400 * day} = settings;
	// A project that is named need not be the current one.
	const wantsAll = settings.all === true || Boolean(flags.project?.length);
	const isAllByDefault =
		command === 'jump' || command === 'peek' || (wantsAll && command !== 'demo');
	return {
		paths,
		flags,
		formats: formats.filter(({name}) => format === undefined || name === format),
		all: flags.all ?? (paths.length === 0 && isAllByDefault),
		extraRoots: settings.folders,
		withProcesses: command !== 'check' && command !== 'demo',
		withUnlogged: showsPresent.includes(command) && flags.at === undefined,
		extraPrograms: settings.programs,
		jumpCommand: settings.jump?.command,
		cacheFolder: flags.cache === false ? undefined : cacheFolder(),
		history: (flags.history ?? isHistoryOn) ? {folder: historyFolder(), keepFor} : undefined,
		hosts: chooseHosts({command, operands: paths, flags}, settings.hosts ?? []),
		hurry: hurries[command],
		needs: partNeeded(command, flags, settings.rules),
		rules:
			flags.stallAfter === undefined
				? settings.rules
				: {
						...settings.rules,
						stallAfterByAgent: undefined,
						stallAfter: stallLimitOf(flags.stallAfter, '--stall-after'),
						deriveRecordStalls: true,
					},
		alerts: {
			bell: flags.bell ?? alerts.bell ?? true,
			notify: flags.notify ?? alerts.notify,
			command: flags.onAlert ?? alerts.command,
			types: alerts.types,
		},
		speed: flags.speed === undefined ? undefined : speedOf(flags.speed),
		poll: flags.poll ?? settings.poll ?? false,
		ascii: flags.ascii ?? settings.ascii ?? process.env.TERM === 'dumb',
	};
}

function chooseHosts(
	{command, operands, flags}: Arguments,
	inSettings: readonly HostSetting[],
): readonly HostSetting[] {
	const named = [...new Set(flags.host)].map((name) => checkedHostName(name, '--host'));
	if (flags.hosts === false || !commandTable[command].flags.includes('host')) return [];
	if (named.length === 0) return operands.length === 0 ? inSettings : [];
	return named.map((name) => inSettings.find((host) => host.name === name) ?? {name});
}

function partNeeded(command: CommandName, flags: Flags, rules: Rules): Request['needs'] {
	if (flags.at !== undefined) return undefined;
	if (command === 'stats') return 'totals';
	const needsCosts = flags.cost || rules.findings?.spend_limit;
	return asksForNeeds.includes(command) && !needsCosts ? 'present' : undefined;
}

export function timeOfFlag(text: string, present: number): number {
	const time = parseTypedTime(text, present);
	if (time === undefined) throw new UsageError(`--at "${text}" is not a time; try ${timeExamples}`);
	return time;
}

export function windowOfFlag(text: string, end: number, present = end): TimeWindow {
	const window = parseWindow(text, end, present);
	if (window) return window;
	throw new UsageError(`--since "${text}" is not a time; try 7d, all, ${timeExamples}`);
}

/** Throws on a word that the flag does not take. */
export function choiceOf<Word extends string>(
	flag: string,
	typed: string,
	allowed: readonly Word[],
): Word {
	const word = allowed.find((each) => each === typed);
	if (word !== undefined) return word;
	const hint = didYouMean(nearest(typed, allowed));
	throw new UsageError(`${flag} takes ${allowed.join(', ')}, not "${typed}"${hint}`);
}

function speedOf(text: string): number {
	const speed = Number(text.replace(/[x×]$/, ''));
	if (speed > 0 && Number.isFinite(speed)) return speed;
	throw new UsageError(`--speed must be a number above 0, such as 60, not "${text}"`);
}
