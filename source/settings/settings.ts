import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import stripJsonComments from 'strip-json-comments';
import validator from '../../schemas/settings.schema.json?validator';
import type {AlarmType} from '../crew/snapshot/alarms.ts';
import type {HostSetting} from '../hosts/launch.ts';
import type {ExtraRoots} from '../input/finding/roots.ts';
import {explain, parseJsonDocument} from '../parsing/validation.ts';
import type {Prices} from '../pricing/price.ts';
import {programs} from '../programs/registry.ts';
import type {FindingKind, RuleSetting, Rules} from '../sentinel/rules.ts';
import {configFolder} from '../system/folders.ts';
import {decode, notUtf8} from '../system/lines.ts';
import {day, parseDuration} from '../text/duration.ts';
import {causeOf, codeOf, UsageError, UserError} from '../text/user-error.ts';
import {givenUpAfter} from '../timeline/vocabulary.ts';

export type AlertSettings = {
	readonly bell?: boolean | undefined;
	readonly notify?: boolean | undefined;
	readonly command?: string | undefined;
	readonly types?: readonly AlarmType[] | undefined;
};

type SettingsFile = {
	readonly stall_after?: string;
	readonly stall_after_by_agent?: Readonly<Record<string, string>>;
	readonly rules?: Readonly<Partial<Record<FindingKind, boolean | RuleSetting>>>;
	readonly prices?: Prices;
	readonly alerts?: AlertSettings;
	readonly poll?: boolean;
	readonly ascii?: boolean;
	readonly utc?: boolean;
	readonly all?: boolean;
	readonly folders?: ExtraRoots;
	readonly programs?: readonly string[];
	readonly jump?: {readonly command?: string};
	readonly hosts?: readonly (string | HostSetting)[];
	readonly history?: boolean | {readonly keep?: string | number};
};

export type Settings = Pick<
	SettingsFile,
	'alerts' | 'poll' | 'ascii' | 'utc' | 'all' | 'folders' | 'programs' | 'jump'
> & {
	readonly rules: Rules;
	readonly hosts?: readonly HostSetting[];
	readonly isHistoryOn?: boolean;
	readonly keepHistoryFor?: number | undefined;
};

const priceForm =
	'Give each model "input" and "output", in dollars for a million tokens, from 0 to 1000000. It may also have "cache_read", "cache_write", "cache_write_1h", "long_context" and "tiers".';

/** Reads the named file, else the user's own. No project folder is ever searched for one. */
export function loadSettings(named: string | undefined): Settings {
	const file = named ?? path.join(configFolder(), 'config.json');
	try {
		return parseSettings(fs.readFileSync(file));
	} catch (error) {
		if (named === undefined && ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? ''))
			return {rules: {}};
		throw new UsageError(`${file}: ${causeOf(error)}`);
	}
}

function parseSettings(bytes: Buffer): Settings {
	const text = decode(bytes);
	if (text === undefined) throw new UserError(notUtf8);
	// Commenting out the last entry leaves a comma behind.
	const json = stripJsonComments(text, {trailingCommas: true});
	const settings: unknown = json.trim() === '' ? {} : parseJsonDocument(json);
	const validate = validator<SettingsFile>();
	if (!validate(settings)) {
		const isAboutPrices = validate.errors?.[0]?.instancePath.startsWith('/prices');
		throw new UserError(explain(validate, settings) + (isAboutPrices ? `\n${priceForm}` : ''));
	}

	const {stall_after: overall, stall_after_by_agent: byAgent = {}, rules = {}} = settings;
	const limits = Object.entries(byAgent).map(
		([agent, limit]) => [agent, stallLimitOf(limit, `"stall_after_by_agent.${agent}"`)] as const,
	);
	const findings = Object.entries(rules).map(([kind, rule]) => [
		kind,
		typeof rule === 'boolean' ? {enabled: rule} : rule,
	]);
	return {
		...settings,
		isHistoryOn: settings.history !== false,
		keepHistoryFor:
			typeof settings.history === 'object' ? lengthToKeep(settings.history.keep) : undefined,
		hosts: hostsOf(settings.hosts ?? []),
		folders: expandFolders(settings.folders ?? {}),
		rules: {
			stallAfter: overall === undefined ? undefined : stallLimitOf(overall, '"stall_after"'),
			stallAfterByAgent: new Map(limits),
			findings: Object.fromEntries(findings),
			prices: settings.prices,
		},
	};
}

function hostsOf(listed: readonly (string | HostSetting)[]): HostSetting[] {
	const hosts = listed.map((host) => (typeof host === 'string' ? {name: host} : host));
	const names = hosts.map(({name}) => checkedHostName(name, '"hosts"'));
	const repeated = names.find((name, index) => names.indexOf(name) < index);
	if (repeated) throw new UserError(`"hosts" lists ${repeated} twice`);
	return hosts;
}

/** ssh would take a leading dash for a flag, and tmux gives other characters a meaning. `blamed` is the flag or key. */
export function checkedHostName(name: string, blamed: string): string {
	if (/^(?!-)[\p{L}\p{N}_.@:%/+[\]-]+$/u.test(name)) return name;
	throw new UsageError(
		`${blamed} takes a name as ssh does, such as gpu or ada@10.0.0.7, not "${name}"`,
	);
}

/** Under a day is refused, because "6m" would otherwise remove the history of one who meant months. */
function lengthToKeep(keep: string | number | undefined): number | undefined {
	if (keep === undefined) return undefined;
	const length = typeof keep === 'number' ? keep * day : parseDuration(keep);
	if (length && length >= day) return length;
	throw new UserError(
		`"history.keep" must be a day or more, such as "90d" or "52w", not "${keep}"`,
	);
}

function expandFolders(folders: ExtraRoots): ExtraRoots {
	const names = programs.map(({name}) => name);
	const expanded = Object.entries(folders).map(([name, list]) => {
		if (!names.includes(name))
			throw new UserError(`"folders.${name}" is not a known key; try ${names.sort().join(', ')}`);
		return [name, list.map((folder) => expandFolder(folder, `"folders.${name}"`))];
	});
	return Object.fromEntries(expanded);
}

/** A relative path would mean another folder in each project. */
function expandFolder(folder: string, name: string): string {
	const expanded = folder.replace(/^~(?=\/|$)/, () => os.homedir());
	if (path.isAbsolute(expanded)) return path.resolve(expanded);
	throw new UserError(`${name} must hold paths that begin with / or ~/, not "${folder}"`);
}

/** `name` is the flag or key to blame. */
export function stallLimitOf(text: string, name: string): number {
	const limit = parseDuration(text);
	if (!limit)
		throw new UsageError(`${name} must be a length of time such as 10m or 1h30m, not "${text}"`);
	if (limit >= givenUpAfter)
		throw new UsageError(`${name} must be under 24h, after which silent work counts as lost`);
	return limit;
}
