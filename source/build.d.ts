// What scripts/build.js supplies.

declare const CREW_TOP_VERSION: string;

/** Differs whenever the source does. */
declare const CREW_TOP_BUILD: string;

declare module 'virtual:price-list' {
	/** The list of scripts/price-list.js, as JSON. */
	const text: string;
	export default text;
}

declare module '*.schema.json?validator' {
	/** The precompiled validator of the schema, or of one of its `$defs`. A test checks `Value` against it. */
	export default function validator<Value>(
		definition?: string,
	): import('ajv').ValidateFunction<Value>;
}
