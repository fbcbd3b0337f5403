// Turns a JSON Schema into a module of ajv validators, so that none is compiled at start-up.
import fs from 'node:fs';
import {fileURLToPath} from 'node:url';
import Ajv, {_} from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import {transformSync} from 'esbuild';

export const validatorSuffix = '?validator';

const timestampModule = fileURLToPath(new URL('../source/text/timestamp.ts', import.meta.url));

/**
 * The module's default export returns the validator of the schema, or of one of its object
 * `$defs`. A schema marked `x-drop-unknown` also strips the fields that it does not name.
 */
export function compileSchema(file) {
	const schema = JSON.parse(fs.readFileSync(file, 'utf8'));
	const ajv = new Ajv({
		keywords: ['x-drop-unknown'],
		formats: {timestamp: () => true},
		allowUnionTypes: true,
		strictTypes: false,
		removeAdditional: schema['x-drop-unknown'] ? 'all' : false,
		code: {source: true, formats: _`formats`},
	});
	ajv.addSchema(schema, 'root');
	const exported = {root: 'root'};
	for (const [name, definition] of Object.entries(schema.$defs ?? {})) {
		if (definition.type === 'object') exported[name] = `root#/$defs/${name}`;
	}
	const code = standaloneCode(ajv, exported).replaceAll(
		'require("ajv/dist/runtime/ucs2length").default',
		'(text => text.length)', // Only ever asked whether a string is empty.
	);
	// A run needs few of the validators, so their code is a string until one is first called. As
	// code, all of them would be parsed at every start.
	return `
		import {parseTimestamp} from ${JSON.stringify(timestampModule)};
		const formats = {timestamp: text => parseTimestamp(text) !== undefined};
		const code = ${JSON.stringify(transformSync(code, {minify: true, format: 'cjs'}).code)};
		let validators;
		function load() {
			if (!validators) new Function('exports', 'formats', code)((validators = {}), formats);
			return validators;
		}
		export default (name = 'root') => {
			let compiled;
			return function validate(value) {
				compiled ??= load()[name];
				const isValid = compiled(value);
				validate.errors = compiled.errors;
				return isValid;
			};
		};
	`;
}
