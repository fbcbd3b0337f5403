// What scripts/build.js supplies.

declare const CREW_TOP_VERSION: string;

declare module '*.schema.json?validator' {
	/** The precompiled validator of the schema, or of one of its `$defs`. A test checks `Value` against it. */
	export default function validator<Value>(
		definition?: string,
	): import('ajv').ValidateFunction<Value>;
}
