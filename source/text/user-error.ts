/** A failure that the person can mend. Its message is all that is printed. */
export class UserError extends Error {
	readonly exitStatus: number = 1;
}

/** Wrong flags or settings, as against unusable input. */
export class UsageError extends UserError {
	override readonly exitStatus: number = 2;
}

/** A part of a file is damaged. Its other parts may still be readable. */
export class DamageError extends UserError {}

/** A document that cannot be parsed. */
export class ParseError extends UserError {
	readonly line: number | undefined;

	constructor(message: string, line: number | undefined) {
		super(message);
		this.line = line;
	}
}

const systemCauses: Readonly<Record<string, string>> = {
	ENOENT: 'no such file or folder',
	ENOTDIR: 'no such file or folder',
	EACCES: 'permission denied',
	EPERM: 'permission denied',
	EISDIR: 'it is a folder',
	ELOOP: 'its symbolic links form a loop',
	ENOSPC: 'no space left',
	EROFS: 'the file system is read-only',
	EMFILE: 'too many files are open',
};

export function codeOf(error: unknown): string | undefined {
	return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The cause of any error in a few plain words. */
export function causeOf(error: unknown): string {
	return systemCauses[codeOf(error) ?? ''] ?? (error instanceof Error ? error.message : `${error}`);
}

export const tooDeep = 'its values are nested too deeply';

export const isTooDeep = (error: unknown): boolean =>
	error instanceof RangeError && error.message.includes('call stack');
