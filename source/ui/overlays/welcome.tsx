import type {ReactElement} from 'react';
import {unreadNotes} from '../../crew/query/unread.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import type {ScreenModel} from '../screen-model.ts';
import {Sheet} from '../sheet.ts';
import type {TableData} from '../table.ts';

/** Shown in place of the panes while there is no source at all. */
export function Welcome(props: PaneProps): ReactElement {
	return <Pane {...props} title="Nothing found" />;
}

export function welcomeTable({size, crew, places, tooOldNote}: ScreenModel): TableData {
	const sheet = new Sheet(size);
	if (tooOldNote) sheet.text(tooOldNote, 'warn');
	sheet.text('A log or a session that appears will show here by itself.');
	sheet.text('To see a crew at work, try: crew-top demo', 'accent');
	sheet.heading('Looked in');
	for (const place of places) sheet.text(place);
	for (const note of unreadNotes(crew.unread)) sheet.text(note, 'warn');
	sheet.heading('Or');
	sheet.entry('w', 'Look further back');
	sheet.entry('--all', 'Take the sessions of every project');
	sheet.entry('crew-top FILE', 'Follow a log by name');
	return sheet.toTable();
}
