// Preloaded into a process, which then says on leaving how much memory it took at most.
const fs = require('node:fs');

// Not resourceUsage().maxRSS, which starts at the size of the parent.
process.on('exit', () => fs.writeSync(2, fs.readFileSync('/proc/self/status', 'utf8')));
