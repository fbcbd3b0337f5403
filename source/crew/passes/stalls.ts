import type {Rules} from '../../sentinel/rules.ts';
import {stallLimit} from '../../sentinel/rules.ts';
import {folderNameOf, profileAt} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {withPieceOfId} from '../../timeline/short-id.ts';
import {restartStall} from '../../timeline/stalls.ts';
import {wantedProfile} from './names.ts';
import type {Place} from './sessions.ts';

/** The session's silences that outlasted their agents' stall limits. */
export function stallsOf(
	session: SessionTimeline,
	place: Place,
	rules: Rules,
): Episode<'stalls'>[] {
	const agents = new Map(session.agents);
	const roles = new Map(session.spawns.map(({id, role}) => [id, role]));
	return session.episodes.stalls.flatMap((silence) => {
		const id = silence.subject.agent as string;
		const history = agents.get(id);
		const quietSince = silence.note?.quietSince ?? silence.start;
		const profile = profileAt(history, silence.start);
		const {label = '', aliases = []} = wantedProfile(profile, place.worktree);
		const names = [
			id,
			withPieceOfId(label, id),
			label,
			roles.get(id),
			...aliases,
			folderNameOf(profile),
			history?.host,
		];
		const limit = stallLimit(rules, history?.logsSteps ? 'steps' : 'runs', ...names);
		return restartStall(silence, quietSince, limit) ?? [];
	});
}
