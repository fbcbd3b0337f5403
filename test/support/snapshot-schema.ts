import Ajv from 'ajv/dist/2020.js';
import {expect} from 'vitest';
import schema from '../../schemas/snapshot.schema.json';

/** The published schema allows new fields. This one does not, so that none goes undescribed. */
const closed = JSON.parse(JSON.stringify(schema), (_key, value) =>
	value?.properties ? {additionalProperties: false, ...value} : value,
);

const validate = new Ajv({allowUnionTypes: true}).compile(closed);

export function expectValidSnapshot(json) {
	validate(JSON.parse(JSON.stringify(json)));
	expect(validate.errors).toBeNull();
}
