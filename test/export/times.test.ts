import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {scratch} from '../support/scratch.ts';

// crew-top reads times leniently, but other readers of a Crew Record hold them to RFC 3339.
const isStrictTime = addFormats(new Ajv()).compile({type: 'string', format: 'date-time'});

test('an export spells every time strictly, however its source did', () => {
	const place = scratch();
	const record = {
		schema_version: 'crew-record.v0',
		generated_at: '2026-03-02 14:00',
		agents: [{id: 'ada', family: 'claude', since: '2026-03-02T12:00+01'}],
		work: [{id: 'W-1', producer: 'ada', created_at: '2026-03-02 12:00:00,5', work_state: 'active'}],
		events: [],
	};
	const file = place.write('record.json', JSON.stringify(record));
	for (const flags of [[], ['--agent', 'ada']]) {
		const times = output(['export', file, ...flags], {place}).match(/(?<=")2026-[^"]*/g);
		expect(times).toContain('2026-03-02T12:00:00.500Z');
		expect(times.filter((time) => !isStrictTime(time))).toEqual([]);
	}
	expect(isStrictTime(record.generated_at)).toBe(false);
});
