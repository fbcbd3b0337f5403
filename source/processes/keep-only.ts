type Keyed = {keys(): Iterable<string>; delete(key: string): boolean};

/** Forgets the sessions that are no longer watched, since a screen may stay open for weeks. */
export function keepOnly(remembered: Keyed, wanted: {has(key: string): boolean}): void {
	for (const key of remembered.keys()) if (!wanted.has(key)) remembered.delete(key);
}
