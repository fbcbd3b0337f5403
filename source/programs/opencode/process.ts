import type {ProcessTraits} from '../../processes/by-folder/observer.ts';

export const processTraits: ProcessTraits = {
	name: /^(\.?opencode2?(\.exe)?|opencode-cli|OpenCode)$/,
	subcommands: ['serve', 'web', 'acp'],
	// The last two names are the desktop app's.
	isServer: ({name, subcommand}) =>
		subcommand !== undefined || /^(opencode-cli|OpenCode)$/.test(name),
	// `OC | Fix the login test`
	nameInTitle: ({pane}) => /^OC \| (.*)/.exec(pane?.title ?? '')?.[1],
};
