// Where Kilo's tools differ from OpenCode's.
import {second} from '../../text/duration.ts';
import type {Reply} from '../opencode/layout.ts';
import type {ToolCall} from '../opencode/tools.ts';

export const amend = (reply: Reply): Reply => ({
	...reply,
	calls: reply.calls.flatMap(amendCall),
	handOver: handOverIn(reply),
});

function amendCall(call: ToolCall): ToolCall | [] {
	const {tool, input, metadata, endedAt} = call;
	// In OpenCode this call is itself the wait. Here the wait comes later, and would alert a second time.
	if (tool === 'plan_exit') return endedAt === undefined ? [] : {...call, at: endedAt};
	// It asks for the shell's permission, and its row gets metadata once it has that.
	if (tool === 'background_process' && input.action === 'start') return {...call, tool: 'bash'};
	// Each permission that is granted is noted, but a command may need a second one before it starts.
	const isOnlyApproved = tool === 'bash' && metadata.approval && !('output' in metadata);
	return isOnlyApproved ? {...call, seenRunningAt: undefined} : call;
}

/**
 * `plan_exit` returns at once, and no row tells of the question that follows the reply. `suggest`
 * offers a next step when the work is done, and stays open until the person takes it or moves on.
 */
function handOverIn({calls, completedAt, end}: Reply): Reply['handOver'] {
	if (calls.some(({tool, hasFailed}) => tool === 'plan_exit' && !hasFailed))
		return completedAt === undefined || end ? undefined : {at: completedAt, hasPlan: true};
	const at = Math.max(
		...calls.map(({tool, at, endedAt = Infinity}) => (tool === 'suggest' ? at : endedAt)),
	);
	// One that is withdrawn at once, for a prompt that was queued, has ended no turn.
	const isOffered = calls.some(
		({tool, endedAt = Infinity}) => tool === 'suggest' && endedAt > at + second,
	);
	return isOffered ? {at, hasPlan: false} : undefined;
}
