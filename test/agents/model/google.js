// Google's Gemini API.
import {sendJson} from './events.js';

export function read(request, body) {
	if (!/:(streamG|g)enerateContent/.test(request.url)) return undefined;
	const history = body.contents
		.filter(({role}) => role === 'user')
		.flatMap(({parts}) => parts)
		.map((part) => (part.functionResponse ? {result: part.functionResponse} : {prompt: part.text}));
	// Only a turn's replies are streamed.
	return {history, purpose: request.url.includes('alt=sse') ? 'turn' : 'title'};
}

export function write(response, reply, _body, purpose) {
	if (reply.error) return fail(response, reply);
	const part = reply.tool
		? {functionCall: {name: reply.tool, args: reply.input}}
		: {text: reply.text};
	const answer = {
		candidates: [{content: {role: 'model', parts: [part]}, finishReason: 'STOP'}],
		usageMetadata: {promptTokenCount: 1200, candidatesTokenCount: 40, totalTokenCount: 1240},
	};
	if (purpose !== 'turn') return sendJson(response, 200, answer);
	response.writeHead(200, {'content-type': 'text/event-stream'});
	response.end(`data: ${JSON.stringify(answer)}\n\n`);
}

function fail(response, {error}) {
	const [code, status] = {
		overloaded: [500, 'INTERNAL'],
		invalid: [400, 'INVALID_ARGUMENT'],
		limit: [429, 'RESOURCE_EXHAUSTED'],
	}[error];
	sendJson(response, code, {error: {code, status, message: `The mock says: ${error}`}});
}
