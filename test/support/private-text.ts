import {marker} from './transcripts.js';

/** The ids, names, titles and keywords that crew-top may read. Every other text is marked. */
const metadata = new Set(
	`type subtype timestamp uuid sessionId agentId cwd gitBranch branch id tool_use_id call_id turn_id
	role model effort stop_reason commandMode phase source name subagent_type agentType status owner to
	taskId aiTitle originalModel fallbackModel parent_thread_id agent_nickname customTitle thread_name
	repository_url selectedModel gitRoot toolCallId toolName requestId agentName agent_type delivery kind
	stopReason modelId agent startTime lastUpdated agent_name tool callID modelID sessionID finish variant
	outcome event.name prompt_id`.split(/\s+/),
);

/** A call's description or path, which only an agent's details on the screen may show. */
export const trail = 'TRAIL';

/**
 * Marks every text that is not metadata, and adds an unknown field to every object. A text that starts
 * with "Title" or with the trail is left alone, since some outputs may show it.
 */
export function plant(value, key) {
	if (Array.isArray(value)) return value.map((item) => plant(item, key));
	if (typeof value === 'string') {
		// Codex writes a call's arguments as JSON within its JSON.
		if (key === 'arguments') return JSON.stringify(plant(JSON.parse(value)));
		return metadata.has(key) || /^(Title|TRAIL)/.test(value) ? value : `${value} ${marker}`;
	}
	if (typeof value !== 'object' || value === null) return value;
	const fields = Object.entries(value).map(([name, field]) => [name, plant(field, name)]);
	return {...Object.fromEntries(fields), unknown: marker};
}
