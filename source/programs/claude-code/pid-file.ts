// A pid file is read by processes/, and is no log. One that is named is checked, and has no rows.
import validator from '../../../schemas/claude-code.schema.json?validator';
import type {DocumentKind} from '../../parsing/format.ts';
import {explain, parseJsonDocument} from '../../parsing/validation.ts';
import {UserError} from '../../text/user-error.ts';
import type {TrackingEvent} from '../../tracking/events.ts';

const validPidFile = validator<object>('pidFile');

export const pidFile: DocumentKind<TrackingEvent> = {
	shape: 'document',
	recognises: (head) =>
		head.startsWith('{') && /"pid"\s*:/.test(head) && /"sessionId"\s*:/.test(head),
	parse(text) {
		const file = parseJsonDocument(text);
		if (!validPidFile(file)) throw new UserError(explain(validPidFile, file));
	},
};
