import {UsageError} from '../text/user-error.ts';

export async function run(): Promise<void> {
	throw new UsageError('check is not built yet');
}
