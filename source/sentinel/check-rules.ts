import {phrase, plural} from '../text/words.ts';
import type {FindingEvidence} from './findings.ts';

export function checkFailed(evidence: string): FindingEvidence {
	return {kind: 'check_failed', severity: 'warning', evidence};
}

export function checksChanged(what: string): FindingEvidence {
	return {kind: 'checks_changed', severity: 'warning', evidence: `${what} changed in mid-run`};
}

export function unfinishedCompletion(
	contractStatus: string | undefined,
	openSubtasks: number,
): FindingEvidence | undefined {
	const broken = contractStatus === 'failed' || contractStatus === 'blocked';
	if (!broken && openSubtasks <= 0) return undefined;
	const loose = [
		broken && `a ${contractStatus} contract`,
		openSubtasks > 0 && plural(openSubtasks, 'open subtask'),
	];
	const evidence = `completed with ${phrase(loose, ' and ')}`;
	return {kind: 'unfinished_completion', severity: 'warning', evidence};
}
