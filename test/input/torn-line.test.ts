import {expect, test} from 'vitest';
import {figures, jsonAt, load} from '../support/crew.ts';
import {commissioned, minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';

const title = 'a "}{" \\ 李 \uFFFD\\';
const row = (work, fields) => JSON.stringify(commissioned(0, work, 'ada', {title, ...fields}));

async function read(...pieces) {
	const bytes = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
	const inputs = await load(scratch().write('log.jsonl', bytes));
	const [{skipped, problems}] = inputs.reports;
	return {open: figures(jsonAt(inputs, minutes(1))).open, skipped, line: problems[0]?.line};
}

test('wherever a row is torn, the row appended to it is kept', async () => {
	const torn = Buffer.from(row('torn', {data: {list: [{type: 'x'}, {}], text: '{}'}}));
	for (let length = 1; length < torn.length; length++) {
		const result = await read(`${row('A')}\n`, torn.subarray(0, length), `${row('B')}\r\n`);
		expect(result, `torn at byte ${length}`).toEqual({open: ['A', 'B'], skipped: 1, line: 2});
	}
});

test.each([
	['on the only line', `{"at":"20${row('A')}`, ['A'], 1],
	['after zero bytes', `\0\0\0\0${row('A')}\n`, ['A'], 1],
	['after two stumps', `{"at":{"at":"2${row('A')}\n`, ['A'], 1],
	['after a row that lost only its newline', `${row('A')}${row('B')}\n`, ['A', 'B'], 0],
])('a row is found %s', async (_name, text, open, skipped) => {
	expect(await read(text)).toMatchObject({open, skipped});
});

test('an object inside the stump is not taken for a row', async () => {
	const result = await read(`${row('A')}\n{"type":"progress","data":{"step":1}\n`);
	expect(result).toEqual({open: ['A'], skipped: 1, line: 2});
});

test.each(['{', '{"a":', '}', '\\"', '\\', '{"a":1} '])(
	'a long stump of %s is quick',
	async (unit) => {
		const started = performance.now();
		const {open} = await read(`${row('A')}\n{"`, unit.repeat(200_000), `}${row('B')}\n`);
		expect(open).toEqual(['A', 'B']);
		expect(performance.now() - started).toBeLessThan(5000);
	},
);
