/** Adds `~` to an id that crew-top made up, until no source uses it. */
export function untilFree(id: string, isTaken: (id: string) => boolean): string {
	let free = id;
	while (isTaken(free)) free += '~';
	return free;
}
