// The patch format of OpenAI's models, which several coding agents accept.

/** A patch may be the whole input, or stand in a string of a script with its line ends escaped. */
export function filesInPatch(input: string): string[] | undefined {
	if (!input.includes('*** Begin Patch')) return undefined;
	const lineEnd = input.includes('*** Begin Patch\\n') ? '\\n' : '\n';
	const header = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/;
	const files = input.split(lineEnd).flatMap((line) => header.exec(line)?.[1]?.trim() ?? []);
	return files.length > 0 ? files : undefined;
}
