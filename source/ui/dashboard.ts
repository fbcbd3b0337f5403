// Keeps the screen in step with the keys, the sources and the clock.
import type {Dismissals} from '../alerts/dismissals.ts';
import {describeAlarm} from '../crew/describe.ts';
import type {Screen} from '../terminal/screen.ts';
import {second} from '../text/duration.ts';
import {causeOf} from '../text/user-error.ts';
import {Jumper, type Update} from './actions/jumper.ts';
import {advance} from './actions/playback.ts';
import {selectedAlarms} from './actions/selection.ts';
import {paint, type Theme} from './draw/theme.ts';
import {Frame} from './frame.ts';
import {type Effect, reduce} from './reducer.ts';
import type {Scene} from './scene.ts';
import type {Changes, State, World} from './state.ts';

export type Setup = {
	readonly screen: Screen;
	readonly theme: Theme;
	readonly state: State;
	readonly dismissals: Dismissals;
	readonly world: () => Omit<World, 'clock' | 'size' | 'isDismissed'>;
	readonly onFrame?: (scene: Scene) => void;
};

const playTick = 100;
/** Ages show no finer than a minute, and may lag by this much. */
const liveTick = 30 * second;
/** A clock that jumps, as after a sleep, is noticed within this, and so is a dismissal elsewhere. */
const outsideCheck = 2 * second;
/** Frames for new rows come no closer than this. */
const leastFrameGap = 120;
/** Each frame owes a rest this many times its length. A burst may leave `credit` of that unpaid. */
const restPerFrame = 30;
const credit = 3 * second;

export class Dashboard {
	state: State;
	readonly #setup: Setup;
	readonly #jumper: Jumper;
	#jumping = Promise.resolve();
	#frame: Frame | undefined;
	#timer: NodeJS.Timeout | undefined;
	#timerDue = Infinity;
	#dismissalsVersion = '';
	#restUntil = 0;
	#paidAt = 0;
	#playedAt = performance.now();

	constructor(setup: Setup) {
		this.#setup = setup;
		this.state = setup.state;
		this.#jumper = new Jumper(setup.dismissals);
		setup.screen.listeners = {
			onKey: (key) => this.#press(key),
			onStale: () => this.#drawIn(0),
		};
	}

	start(): void {
		this.#draw();
		setInterval(() => {
			const scene = this.#frame?.scene;
			if (scene?.world.mode !== 'live') return;
			const hasJumped = Math.abs(Date.now() - scene.world.clock) > liveTick;
			if (hasJumped || (scene.alarms().length > 0 && this.#sawDismissal())) this.#drawIn(0);
		}, outsideCheck).unref();
	}

	#sawDismissal(): boolean {
		const before = this.#dismissalsVersion;
		this.#dismissalsVersion = this.#setup.dismissals.reload();
		return this.#dismissalsVersion !== before;
	}

	/** The sources have changed. After a quiet spell that shows at once. */
	refresh(changes: Changes = {}): void {
		this.state = {...this.state, ...changes};
		this.#drawIn(this.#restUntil - performance.now());
	}

	#press(key: string): void {
		const frame = this.#currentFrame();
		const result = reduce(frame, key);
		if (typeof result === 'string') this.#carryOut(result, frame);
		else this.state = result;
		if (!frame.scene.state.isPlaying) this.#playedAt = performance.now();
		this.#drawIn(0);
	}

	#carryOut(effect: Effect, frame: Frame): void {
		if (effect === 'quit') process.exit(0);
		else if (effect === 'suspend') this.#setup.screen.suspend();
		else if (effect === 'dismiss') this.state = {...this.state, message: this.#dismiss(frame)};
		else if (effect === 'goToPane') this.#jump(() => this.#jumper.toSelected(frame));
		else this.#jump(() => this.#jumper.toNext(frame));
	}

	/** The screen does not wait for tmux. Jumps go one at a time, so that the last key decides. */
	#jump(go: () => Promise<Update>): void {
		this.#jumping = this.#jumping.then(go).then((update) => {
			this.state = {...this.state, message: undefined, ...update(this.state)};
			this.#drawIn(0);
		});
	}

	/** Dismisses the row's first alarm that is not yet dismissed; when all are, restores them. */
	#dismiss(frame: Frame): string {
		const {dismissals} = this.#setup;
		const {at, nameOf} = frame.scene.snapshot;
		const alarms = selectedAlarms(frame);
		const alarm = alarms.find(({fact}) => !dismissals.has(fact, at)) ?? alarms[0];
		if (!alarm) return 'This row has no alarm to dismiss';
		const restores = dismissals.has(alarm.fact, at);
		try {
			for (const {fact} of restores ? alarms : [alarm])
				dismissals.set(fact, restores ? undefined : at);
		} catch (error) {
			return `Not saved for other screens: ${causeOf(error)}`;
		}
		return `${restores ? 'Restored' : 'Dismissed'}: ${describeAlarm(alarm, at, nameOf)}`;
	}

	/** A key acts on the frame that the person saw, unless earlier keys have changed it since. */
	#currentFrame(): Frame {
		return this.#frame?.scene.state === this.state ? this.#frame : this.#makeFrame();
	}

	#makeFrame(): Frame {
		const {world, screen, dismissals} = this.#setup;
		const now = {clock: Date.now(), size: screen.size, isDismissed: dismissals.has};
		this.#frame = new Frame({...world(), ...now}, this.state);
		return this.#frame;
	}

	#draw(): void {
		const began = performance.now();
		const {screen, theme, onFrame} = this.#setup;
		if (this.state.isPlaying) {
			// Time spent suspended is not played.
			const elapsed = Math.min(began - this.#playedAt, second);
			this.state = {...this.state, ...advance(this.#currentFrame().scene, elapsed)};
		}
		this.#playedAt = began;
		const frame = this.#makeFrame();
		screen.draw(frame.lines().map((line) => paint(line, theme)));
		onFrame?.(frame.scene);
		const rest = restPerFrame * (performance.now() - began);
		this.#paidAt = Math.min(Math.max(this.#paidAt, began) + rest, began + credit + second);
		this.#restUntil = Math.max(began + leastFrameGap, this.#paidAt - credit);
		this.#drawIn(this.#timeToNextChange(frame.scene));
	}

	#timeToNextChange({world: {mode, crew, clock}}: Scene): number {
		if (this.state.isPlaying) return playTick;
		if (mode !== 'live') return Infinity;
		const next = Math.min(crew.nextChange(clock), clock - (clock % liveTick) + liveTick);
		return next - Date.now();
	}

	#drawIn(delay: number): void {
		const due = performance.now() + delay;
		if (due >= this.#timerDue) return;
		clearTimeout(this.#timer);
		this.#timerDue = due;
		this.#timer = setTimeout(
			() => {
				this.#timerDue = Infinity;
				this.#draw();
			},
			Math.max(0, delay),
		);
	}
}
