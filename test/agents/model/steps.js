/** A step that gives no reply until it is released with one, so that no scenario races a timer. */
export function held() {
	let release;
	const reply = new Promise((resolve) => {
		release = resolve;
	});
	return Object.assign(() => reply, {release});
}
