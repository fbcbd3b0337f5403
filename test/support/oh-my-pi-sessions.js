// What synthetic oh-my-pi sessions have beyond those of pi-sessions.js.
import {header} from './pi-sessions.js';
import {stamp} from './rows.js';

export const titleLine = (title = '') => ({
	type: 'title',
	v: 1,
	title,
	updatedAt: stamp(0),
	pad: ' '.repeat(100 - title.length),
});

export const opening = (...args) => [titleLine(), header(...args)];

export const sessionPath = (id = 's1', root = 'home/.omp/agent') =>
	`${root}/sessions/-shop/2026-03-02T12-00-00-000Z_${id}.jsonl`;

export const subagentPath = (parentPath, name) => parentPath.replace(/\.jsonl$/, `/${name}.jsonl`);
