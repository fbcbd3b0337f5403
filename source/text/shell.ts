/** Text as one word of a shell command. A backslash goes outside the quotes, where fish needs it. */
export function shellWord(text: string): string {
	return /^[\w./-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}
