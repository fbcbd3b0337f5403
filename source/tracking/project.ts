import type {Rules} from '../sentinel/rules.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {Names} from './names.ts';

/** What the agents of one project share. */
export type Project = {
	readonly timeline: Timeline;
	readonly rules: Rules;
	readonly names: Names;
	/** The names that they would have if sessions had no names or titles of their own. */
	readonly untitledNames: Names;
};
