// `validator<Row>('name')` is a cast that the compiler cannot check. This test checks each one:
// whatever the schema accepts must be a `Row`.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import {expect, test} from 'vitest';
import {root} from './support/scratch.ts';

const schemaImport = /^import validator from '(.+)\?validator';$/m;
const {config} = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
const {fileNames, options} = ts.parseJsonConfigFileContent(config, ts.sys, root);
const files = fileNames.filter((file) => schemaImport.test(fs.readFileSync(file, 'utf8')));
const program = ts.createProgram(files, {...options, types: []});
const checker = program.getTypeChecker();

function validatorCalls(node) {
	if (ts.isCallExpression(node) && node.expression.getText() === 'validator') return [node];
	return node.getChildren().flatMap(validatorCalls);
}

const primitives = {
	string: checker.getStringType(),
	number: checker.getNumberType(),
	integer: checker.getNumberType(),
	boolean: checker.getBooleanType(),
	null: checker.getNullType(),
};

function literalType(value) {
	if (typeof value === 'string') return checker.getStringLiteralType(value);
	return primitives[value === null ? 'null' : typeof value];
}

/** Folds `$ref` and `allOf` into one node. */
function flatten({$ref, allOf = [], ...own}, schema) {
	const referred = $ref
		?.split('/')
		.slice(1)
		.reduce((node, step) => node[step], schema);
	const parts = [...[referred ?? [], allOf].flat().map((part) => flatten(part, schema)), own];
	return {
		...Object.assign({}, ...parts),
		required: parts.flatMap((part) => part.required ?? []),
		properties: Object.fromEntries(
			parts
				.flatMap((part) => Object.keys(part.properties ?? {}))
				.map((name) => {
					const shapes = parts.flatMap((part) => part.properties?.[name] ?? []);
					return [name, shapes.length > 1 ? {allOf: shapes} : shapes[0]];
				}),
		),
		items: parts.some(({items}) => items)
			? {allOf: parts.flatMap(({items}) => items ?? [])}
			: undefined,
	};
}

/** Of the objects in a union, the one that has the node's `type` field, or else the first. */
function memberFor(objects, node) {
	const [word] = node.properties.type?.enum ?? [];
	const hasWord = (each) => {
		const field = each.getProperty('type');
		return field && checker.isTypeAssignableTo(literalType(word), checker.getTypeOfSymbol(field));
	};
	return (word && objects.find(hasWord)) || objects[0];
}

/** The places at which the schema accepts a value that the type does not allow. */
function mismatches(type, reference, schema, at) {
	if (type.flags & ts.TypeFlags.Unknown) return [];
	const node = flatten(reference, schema);
	const branches = node.anyOf ?? node.oneOf;
	if (branches && Object.keys(node.properties).length === 0)
		return branches.flatMap((branch) => mismatches(type, branch, schema, at));
	const allows = (other, name) =>
		// The reader of such a schema turns each null into undefined.
		(name === 'null' && schema['x-drop-unknown']) || checker.isTypeAssignableTo(other, type)
			? []
			: [`${at} may be ${name}`];
	if (node.enum) return node.enum.flatMap((value) => allows(literalType(value), `${value}`));
	if (!node.type) return [`${at} is not validated`];
	const members = type.isUnion() ? type.types : [type];
	return [node.type].flat().flatMap((name) => {
		if (primitives[name]) return allows(primitives[name], name);
		const isObject = ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.NonPrimitive;
		const objects = members.filter(
			(each) => each.flags & isObject && checker.isArrayLikeType(each) === (name === 'array'),
		);
		const member = memberFor(objects, node);
		if (!member) return [`${at} may be an ${name}`];
		if (name === 'object') return fieldMismatches(member, node, schema, at);
		return mismatches(member.getNumberIndexType(), node.items ?? {}, schema, `${at}[]`);
	});
}

function fieldMismatches(type, node, schema, at) {
	const values = type.getStringIndexType();
	const others = node.patternProperties?.[''] ?? node.additionalProperties ?? {};
	const ofFields = checker.getPropertiesOfType(type).flatMap((field) => {
		const place = `${at}.${field.name}`;
		const isOptional = field.flags & ts.SymbolFlags.Optional;
		if (!isOptional && !node.required.includes(field.name)) return [`${place} may be missing`];
		const shape = node.properties[field.name] ?? others;
		// A field that the schema forbids or strips is never there.
		if (shape === false || (schema['x-drop-unknown'] && shape === others)) return [];
		return mismatches(checker.getTypeOfSymbol(field), shape, schema, place);
	});
	return [...ofFields, ...(values && others ? mismatches(values, others, schema, `${at}.*`) : [])];
}

test.each(files.map((file) => path.relative(root, file)))(
	'the types in %s fit its schema',
	(name) => {
		const source = program.getSourceFile(path.join(root, name));
		const schemaFile = path.resolve(root, path.dirname(name), schemaImport.exec(source.text)[1]);
		const schema = JSON.parse(fs.readFileSync(schemaFile, 'utf8'));
		const calls = validatorCalls(source);
		expect(calls).not.toEqual([]);
		const found = calls.flatMap((call) => {
			const [definition] = call.arguments;
			const node = definition ? schema.$defs[definition.text] : schema;
			if (!node || !call.typeArguments)
				return [`${call.getText()} must name a type and a definition`];
			const type = checker.getTypeFromTypeNode(call.typeArguments[0]);
			return mismatches(type, node, schema, definition?.text ?? 'root');
		});
		expect(found).toEqual([]);
	},
);
