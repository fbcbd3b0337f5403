import Ajv from 'ajv/dist/2020.js';
import {expect} from 'vitest';
import incidents from '../../schemas/incidents.schema.json';
import snapshot from '../../schemas/snapshot.schema.json';
import stats from '../../schemas/stats.schema.json';

/** A published schema allows new fields. This check does not, so that none goes undescribed. */
function checkerOf(schema) {
	const closed = JSON.parse(JSON.stringify(schema), (key, value) => {
		// The totals are only a part of a row, so each place that uses them is closed in their place.
		const isWhole = value?.$ref === '#/$defs/totals' || (value?.properties && key !== 'totals');
		return isWhole ? {type: 'object', unevaluatedProperties: false, ...value} : value;
	});
	const validate = new Ajv({allowUnionTypes: true}).compile(closed);
	return (json) => {
		validate(JSON.parse(JSON.stringify(json)));
		expect(validate.errors).toBeNull();
	};
}

export const expectValidSnapshot = checkerOf(snapshot);
export const expectValidStats = checkerOf(stats);
export const expectValidIncidents = checkerOf(incidents);
