// The entrance to tracking/. It owns the timelines, which no format sees.

import {getOrCreate, lazy} from '../store/collections.ts';
import {Timeline} from '../timeline/timeline.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import {Budget} from './budget.ts';
import {Delegations} from './delegations.ts';
import {Harness, type HarnessContext} from './harness/harness.ts';
import {SessionTracker, type TrackerContext} from './session/session-tracker.ts';

type Context = Omit<HarnessContext, 'delegations' | 'budget'> &
	Pick<TrackerContext, 'disk' | 'projectOf' | 'hasTranscript'>;

export class Tracking {
	readonly timelines = new Map<string, Timeline>();
	readonly #context: Context & HarnessContext;
	readonly #harnesses = new Map<Timeline, Harness>();

	constructor(context: Context) {
		this.#context = {...context, delegations: new Delegations(), budget: new Budget(context.rules)};
	}

	/** Takes the events of every coding agent, so that their sessions share a timeline. */
	readonly sessions = lazy(
		() => new SessionTracker({...this.#context, timeline: (...scope) => this.#timeline(...scope)}),
	);

	/** Takes the events of a harness in the project that a file belongs to. */
	harness(format: string, file: SourceFile): Harness {
		const timeline = this.#timeline(this.#context.projectOf(file), format);
		return getOrCreate(this.#harnesses, timeline, () => new Harness(timeline, this.#context));
	}

	flush(): void {
		for (const harness of this.#harnesses.values()) harness.flush();
	}

	#timeline(project: string, format: string): Timeline {
		return getOrCreate(
			this.timelines,
			`${format} ${project}`,
			() => new Timeline({project, format}),
		);
	}
}
