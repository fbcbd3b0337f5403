import {plainText} from '../text/plain.ts';

const esc = '\u001B';

/** The codes that ask the terminal itself for a desktop notification. */
export function notificationCodes(text: string, environment: NodeJS.ProcessEnv): string {
	const body = plainText(text).slice(0, 200);
	// These know only the older request. The others (iTerm2, kitty, WezTerm, Ghostty) know OSC 9.
	const isOlder = environment.VTE_VERSION || /^(rxvt|foot)/.test(environment.TERM ?? '');
	const request = isOlder ? `777;notify;crew-top;${body}` : `9;crew-top: ${body}`;
	const codes = `${esc}]${request}${esc}\\`;
	return environment.TMUX ? `${esc}Ptmux;${codes.replaceAll(esc, esc + esc)}${esc}\\` : codes;
}
