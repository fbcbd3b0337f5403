export function sendJson(response, status, body, headers = {}) {
	response.writeHead(status, {'content-type': 'application/json', ...headers});
	response.end(JSON.stringify(body));
}

/** Sends a whole stream of server-sent events, each named by its `type`. */
export function sendEvents(response, events) {
	response.writeHead(200, {'content-type': 'text/event-stream'});
	response.end(
		events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
	);
}

export const newId = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
