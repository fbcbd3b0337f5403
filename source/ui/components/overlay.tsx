import type {ReactElement} from 'react';
import {type Heading, Pane, type PaneProps} from './pane.tsx';
import {Table} from './table.tsx';

type Props = PaneProps & Heading & {readonly empty?: string};

/** A table that takes the place of the panes until it is closed. */
export function Overlay(props: Props): ReactElement {
	return (
		<Pane {...props}>
			<Table {...props} />
		</Pane>
	);
}
