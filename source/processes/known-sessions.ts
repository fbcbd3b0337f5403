import {endOfTime} from '../crew/facts.ts';
import type {Timeline} from '../crew/timeline.ts';
import {withPieceOfId} from '../tracking/names.ts';
import type {KnownSession} from './observer.ts';

/** Every session and sub-agent of a coding agent that the timelines hold. */
export function knownSessions(timelines: readonly Timeline[]): KnownSession[] {
	return timelines.flatMap(({agents}) =>
		[...agents.values()].flatMap(({profile, signs, since}) => {
			const {program, session, parent, label, untitledLabel} = profile.at(endOfTime) ?? {};
			if (!program || !session) return [];
			return {
				...session,
				program,
				hasParent: parent !== undefined,
				name: ownName(session.id, label, untitledLabel),
				since,
				lastSign: signs.lastUpTo(endOfTime) ?? since,
			};
		}),
	);
}

/** A session with no name of its own has the same label with titles and without. */
function ownName(id: string, label = '', untitledLabel = label): string | undefined {
	const piece = withPieceOfId('', id);
	const plain = (text: string): string =>
		text.endsWith(piece) ? text.slice(0, -piece.length) : text;
	return plain(label) === plain(untitledLabel) ? undefined : plain(label);
}
