import {useInput} from 'ink';
import type {ReactElement} from 'react';
import {keyName} from '../../terminal/key-names.ts';
import {Lines} from '../../terminal/lines.tsx';
import type {Screen} from '../../terminal/screen.ts';
import {bold, dim, line, span} from '../../terminal/styled-text.ts';
import {useSize} from '../hooks/use-size.ts';
import {actionOf} from '../keys.ts';

type Props = {readonly screen: Screen; readonly percent: number};

/** The screen while a long log is read. */
export function Loading({screen, percent}: Props): ReactElement {
	const {width} = useSize(screen);
	useInput((input, key) => {
		const action = actionOf(keyName(input, key) ?? '', 'prose');
		if (action === 'quit') process.exit(0);
		if (action === 'suspend') screen.suspend();
	});
	const length = Math.max(1, Math.min(50, width - 8));
	const filled = Math.floor((percent * length) / 100);
	const bar = [span('█'.repeat(filled), 'accent'), dim('░'.repeat(length - filled))];
	const lines = [
		line(' ', bold('crew-top'), '  Reading'),
		[],
		line(' ', bar, ` ${percent}%`),
		[],
		line(' ', bold('q'), dim(' quit')),
	];
	return <Lines lines={lines} width={width} />;
}
