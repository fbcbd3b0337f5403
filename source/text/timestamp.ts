const iso8601 =
	/^(\d{4}-\d\d-\d\d)[T\s](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?$/i;
const canonical = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/;

// A row's time is read twice running: once to validate it, once to use it.
let lastText = '';
let lastTime: number | undefined;

/** ISO 8601 in epoch milliseconds; UTC unless it names an offset. Nothing else is guessed at. */
export function parseTimestamp(text: string): number | undefined {
	if (text !== lastText) {
		const time = canonical.test(text) ? parseCanonical(text) : parseAnySpelling(text);
		lastText = text;
		lastTime = Number.isNaN(time) ? undefined : time;
	}
	return lastTime;
}

let lastDay = {date: 0, midnight: Number.NaN};

/** Several times as fast as Date.parse, since most rows fall on the day of the row before. */
function parseCanonical(text: string): number {
	const date = digitsAt(text, 0, 4) * 10_000 + digitsAt(text, 5, 2) * 100 + digitsAt(text, 8, 2);
	if (date !== lastDay.date)
		lastDay = {date, midnight: parseAnySpelling(`${text.slice(0, 10)}T00:00`)};
	const seconds = digitsAt(text, 11, 2) * 3600 + digitsAt(text, 14, 2) * 60 + digitsAt(text, 17, 2);
	return lastDay.midnight + seconds * 1000 + (text[19] === '.' ? digitsAt(text, 20, 3) : 0);
}

function digitsAt(text: string, start: number, count: number): number {
	let value = 0;
	for (let index = start; index < start + count; index++)
		value = value * 10 + text.charCodeAt(index) - 48;
	return value;
}

function parseAnySpelling(text: string): number {
	const match = iso8601.exec(text.trim());
	if (!match) return Number.NaN;
	const [, date = '', clock, seconds = ':00', fraction = '', hours = '+00', minutes = '00'] = match;
	// Date.parse would roll 30 February over into March.
	if (new Date(date).getUTCDate() !== Number(date.slice(8))) return Number.NaN;
	// Date has no leap seconds. The last millisecond before one keeps the rows in order.
	const exact = seconds === ':60' ? ':59.999' : `${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}`;
	return Date.parse(`${date}T${clock}${exact}${hours}:${minutes}`);
}

/** The time in a field that a schema has already accepted. */
export function timeOf(text: string): number;
export function timeOf(text: string | null | undefined): number | undefined;
export function timeOf(text: string | null | undefined): number | undefined {
	return typeof text === 'string' ? parseTimestamp(text) : undefined;
}

export function toTimestamp(time: number): string {
	return new Date(time).toISOString();
}
