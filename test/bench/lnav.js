import fs from 'node:fs';
import {at} from './workspace.js';

const format = {
	$schema: 'https://lnav.org/schemas/format-v1.schema.json',
	dinostack: {
		json: true,
		'timestamp-field': 'ts',
		'line-format': [{field: 'ts'}, ' ', {field: 'event'}, ' ', {field: 'agent'}],
		'hide-extra': true,
		value: {event: {kind: 'string'}, agent: {kind: 'string'}},
	},
};

/** An lnav command that knows DinoStack's rows. */
export function lnav(...args) {
	fs.mkdirSync(at('lnav/formats/dinostack'), {recursive: true});
	fs.writeFileSync(at('lnav/formats/dinostack/format.json'), JSON.stringify(format));
	return ['lnav', '-I', at('lnav'), ...args];
}
