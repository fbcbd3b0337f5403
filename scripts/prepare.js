// Builds on install. A global install from git gets no development dependencies, so fetch them.
import {execSync} from 'node:child_process';
import fs from 'node:fs';

if (!fs.existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
	execSync('npm ci --global=false --include=dev --ignore-scripts', {stdio: 'inherit'});
}
await import('./build.js');
