import type {Rules} from '../sentinel/rules.ts';
import {slugOf} from './autocode/index.ts';
import {KnownTitles} from './known-titles.ts';

/** A file's path as an output may name it. An Autocode run's folder spells its title, even if no file in it could be read. */
export function shownPath(path: string, rules: Rules): string {
	if (!rules.withoutTitles) return path;
	const titles = KnownTitles.under(rules);
	for (const part of path.split(/[/\\.]/)) titles.add(slugOf(part));
	return titles.hide(path, 'prose');
}
