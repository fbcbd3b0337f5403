// Preloaded into a process, which then answers SIGUSR2 with the size of what is left after a collection.
const fs = require('node:fs');

process.on('SIGUSR2', () => {
	globalThis.gc();
	const {heapUsed, external} = process.memoryUsage();
	fs.appendFileSync(process.env.HEAP_SIZES, `${heapUsed + external}\n`);
});
