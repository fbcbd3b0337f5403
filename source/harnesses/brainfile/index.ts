import type {Format} from '../../parsing/format.ts';
import {untitledIfAsked} from '../untitled.ts';
import type {Item} from './item.ts';
import {itemFile} from './item-file.ts';
import {ledger} from './ledger.ts';
import {BrainfileReader} from './reader.ts';
import {version1Board} from './version-1.ts';

export const brainfile: Format<Item> = {
	name: 'brainfile',
	kinds: [ledger, version1Board, itemFile],
	home: {
		folder: '.brainfile',
		files: /^(logs\/ledger\.jsonl|(board|logs)\/(?!\.|readme\.)[^/]+\.md)$/i,
		folders: /^(board|logs)$/,
		legacyFiles: ['.brainfile/brainfile.md', 'brainfile.md', '.brainfile.md'],
	},
	createReader: untitledIfAsked((harness, context) => new BrainfileReader(harness, context.rules)),
};
