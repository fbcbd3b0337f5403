const iso8601 =
	/^(\d{4}-\d\d-\d\d)[T\s](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?$/i;
const usualSpelling = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/;

/** ISO 8601 in epoch milliseconds; UTC unless it names an offset. Nothing else is guessed at. */
export function parseTimestamp(text: string): number | undefined {
	const time = usualSpelling.test(text) ? parseUsualSpelling(text) : parseAnySpelling(text);
	return Number.isNaN(time) ? undefined : time;
}

let lastDay = {date: '1970-01-01', midnight: 0};

/** Rows in turn nearly always share their day. Parsing it once saves a twentieth of a long load. */
function parseUsualSpelling(text: string): number {
	if (!text.startsWith(lastDay.date)) {
		const date = text.slice(0, 10);
		lastDay = {date, midnight: parseAnySpelling(`${date}T00:00Z`)};
	}
	const seconds = (digitsAt(text, 11, 2) * 60 + digitsAt(text, 14, 2)) * 60 + digitsAt(text, 17, 2);
	return lastDay.midnight + seconds * 1000 + (text[19] === '.' ? digitsAt(text, 20, 3) : 0);
}

function digitsAt(text: string, start: number, count: number): number {
	let value = 0;
	for (let index = start; index < start + count; index++)
		value = value * 10 + text.charCodeAt(index) - '0'.charCodeAt(0);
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

const earliest = Date.parse('0000-01-01T00:00:00.000Z');
const latest = Date.parse('9999-12-31T23:59:59.999Z');

/** Outside these years Date writes six digits and a sign, which is not RFC 3339. */
export function toTimestamp(time: number): string {
	return new Date(Math.max(earliest, Math.min(latest, time))).toISOString();
}
