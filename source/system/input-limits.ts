const megabyte = 1024 * 1024;

/** A longer line is skipped. */
export const lineLimit = 64 * megabyte;

/** A larger record, or any other file that is read whole, is refused. */
export const documentLimit = 256 * megabyte;

/** The heap that a byte of JSON takes, as text, as objects and in the timeline. Records take 3 to 7. */
export const heapPerByte = 5;
/** The part of that which one call of JSON.parse takes. */
export const heapPerParsedByte = 3;

/** A gzip file is read no further once it has grown both past this size and by this factor. */
export const unpackedLimit = {size: 32 * megabyte, factor: 250};

/** The most that one message from a host may hold, and the most that is kept of one host. */
export const messageLimit = 16 * megabyte;
export const hostLimit = 64 * megabyte;

/** How many logs are held open at once. macOS gives a process 256 descriptors in all. */
export const openLogsLimit = 32;

/** How many of a file's problems are kept for `check`; the rest are only counted. */
export const problemsKept = 50;

/** A file is given up as unknown after this many lines of no known format. */
export const unknownLinesLimit = 1000;

export const inMegabytes = (bytes: number): string => `${bytes / megabyte} MB`;
