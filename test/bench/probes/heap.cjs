// Preloaded into a process, which then answers SIGUSR2 with the memory that it holds after a collection.
const fs = require('node:fs');

process.on('SIGUSR2', () => {
	globalThis.gc();
	const {heapUsed, external, rss} = process.memoryUsage();
	fs.writeFileSync(
		process.env.MEMORY_REPORT,
		JSON.stringify({heap: heapUsed + external, resident: rss}),
	);
});
