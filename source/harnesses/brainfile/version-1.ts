import type {DocumentKind} from '../../parsing/format.ts';
import {UserError} from '../../text/user-error.ts';
import type {Item} from './item.ts';

/** Version 1 kept all tasks in one file. It is recognised only to say why nothing is shown. */
export const version1Board: DocumentKind<Item> = {
	shape: 'document',
	// Version 2 has a brainfile.md too, whose columns hold no tasks.
	recognises(head) {
		const [before, frontMatter = ''] = head.split(/^---[ \t]*$/m, 2);
		const columns = /^["']?columns["']? *:(.*(?:\r?\n(?![\w"']).*)*)/m.exec(frontMatter)?.[1];
		return before === '' && /(?:^[ -]*|[{,] *)["']?tasks["']? *:/m.test(columns ?? '');
	},
	parse() {
		throw new UserError(
			"a board in Brainfile's version 1 layout; crew-top reads version 2, with one file a task in .brainfile/board/",
		);
	},
};
