import type {Digest} from '../store/digest.ts';
import type {Attributes} from './attributes.ts';
import type {Figures, Sender, Step, Traits} from './records.ts';

/** A log record or a span. */
export type Item = {
	readonly name: string;
	readonly attributes: Attributes;
	readonly resource: Attributes;
	readonly trace: Digest;
};

/** `before` dates the step that long before its record. */
export type Reading = Figures & {readonly step: Step; readonly before?: number | undefined};

/** How one program words its telemetry. */
export type Dialect = {
	readonly traits: Traits;
	/** Whether a service's or a scope's name is this program's. */
	recognises(name: string): boolean;
	senderOf(item: Item): Omit<Sender, keyof Traits>;
	/** Returns nothing for a record that crew-top has no use for. */
	read(item: Item): Reading[];
};
