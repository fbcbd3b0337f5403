import {UsageError} from '../text/user-error.ts';

export async function run(): Promise<void> {
	throw new UsageError('export is not built yet');
}
