/** Returns a sentence in a list if `actual` is not the wanted value, or one of a list of them. */
export function difference(subject, actual, wanted) {
	const allowed = [wanted].flat();
	if (allowed.includes(actual)) return [];
	const show = (value) => JSON.stringify(value) ?? 'missing';
	return [`${subject} is ${show(actual)}, not ${allowed.map(show).join(' or ')}`];
}

/** A sub-agent's prompt is one need, which crew-top may give to the sub-agent or to its parent. */
export const ownersOf = (session, {subagent}) =>
	subagent?.state === 'waiting' ? [subagent.script.agentId, session.id] : [session.id];

export const isoTime = (time) => (time === undefined ? null : new Date(time).toISOString());
