const megabyte = 1024 * 1024;

/** A longer line is skipped. */
export const lineLimit = 64 * megabyte;

/** A larger record, or any other file that is read whole, is refused. */
export const documentLimit = 256 * megabyte;

/** How many of a file's problems are kept for `check`; the rest are only counted. */
export const problemsKept = 50;

/** A file is given up as unknown after this many lines of no known format. */
export const unknownLinesLimit = 1000;

export const inMegabytes = (bytes: number): string => `${bytes / megabyte} MB`;
