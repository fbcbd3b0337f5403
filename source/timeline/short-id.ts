// Sessions and sub-agents have long ids, of which a person is shown only a piece.

const uuidVersion7 = /^[\da-f]{8}-[\da-f]{4}-7[\da-f-]{21}$/;
/** A word for the kind of thing, twelve hexadecimal digits of time, and a random rest. */
const prefixedTimeId = /^[a-z]+_[\da-f]{12}[\da-zA-Z]{14}$/;
const randomId = /^[\da-f]{8}(-[\da-f-]{27}|[\da-f]{8,})$/;

/** Eight characters of a long id. Of one that starts with a time, the end is taken. */
export function shortId(id: string): string {
	if (uuidVersion7.test(id) || prefixedTimeId.test(id)) return id.slice(-8);
	return randomId.test(id) ? id.slice(0, 8) : id;
}

/** The name as it is written where another agent has it too. */
export function withPieceOfId(name: string, id: string): string {
	const short = shortId(id);
	return `${name}:${short === id ? id : short.slice(0, 4)}`;
}
