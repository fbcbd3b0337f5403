import type {ProcessTraits} from '../../processes/by-folder/observer.ts';
import type {ProcessStatus} from '../../tracking/process-report.ts';

/** `◇  Ready (shop)`, `✦  Working… (shop)` and `✋  Action Required (shop)` */
const titleMarks: Readonly<Record<string, ProcessStatus>> = {
	'◇': 'idle',
	'✦': 'busy',
	'⏲': 'busy',
	'✋': 'permission',
};

export const processTraits: ProcessTraits = {
	name: /^gemini$/,
	script: /^gemini(\.m?js)?$/,
	statusInTitle: (title) => titleMarks[title.charAt(0)] ?? 'alive',
};
