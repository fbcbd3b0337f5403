/** Its message never quotes the daemon, whose replies hold prompts. */
export class DaemonFailure extends Error {
	/** The daemon is not running, and so has no threads. After any other failure it may have. */
	readonly isDead: boolean;

	constructor(message: string, {isDead = false} = {}) {
		super(message);
		this.isDead = isDead;
	}
}

export const nonsense = (): DaemonFailure => new DaemonFailure('its answer makes no sense');
