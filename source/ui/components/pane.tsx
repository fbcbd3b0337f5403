import {Box} from 'ink';
import {type ReactElement, type ReactNode, useContext} from 'react';
import {Lines, ThemeContext} from '../../terminal/lines.tsx';
import {bold, dim, line, type Text, type Tone, widthOf} from '../../terminal/styled-text.ts';
import {borderOf} from '../../terminal/theme.ts';
import {formatCount, phrase, plural} from '../../text/words.ts';
import {isSearchable, type PaneId, paneIds} from '../state.ts';
import {notRecorded, sortArrow} from '../table.ts';
import {Table, type TableProps} from './table.tsx';

/** What every pane and overlay is given. */
export type PaneProps = Omit<TableProps, 'empty'>;

type Heading = {
	readonly title: string;
	readonly count?: Text;
	/** The sources do not record what it lists. With no line for rows, the heading says so. */
	readonly isUnrecorded?: boolean;
	/** What follows the count, where there is room. */
	readonly remark?: string | false | undefined;
	/** The colour of its border, when something in it needs a person. */
	readonly tone?: Tone | undefined;
};

/** `children` go under the table. */
type Props = TableProps & Heading & {readonly children?: ReactNode};

/** A remark that would be cut shorter than this is left out. */
const leastRemark = 10;

/** A title over a table: in a box, or where room is short under a single rule. */
export function Pane(props: Props): ReactElement {
	const {model, viewport, isFocused, title, count, tone, isUnrecorded, children} = props;
	const {id, width, height, isBoxed, above, below} = viewport;
	const border = borderOf(
		tone ?? (isFocused && isBoxed ? 'accent' : 'dim'),
		useContext(ThemeContext),
	);
	const shortcut = model.mode === 'still' ? 0 : paneIds.indexOf(id as PaneId) + 1;
	const name = line(
		isBoxed && ' ',
		shortcut > 0 && dim(`${shortcut} `),
		bold(title, isFocused ? 'accent' : 'plain'),
		count && [' ', count],
		isUnrecorded && viewport.length === 0 && dim(` ${notRecorded}`),
	);
	const hidden = phrase([
		above > 0 && `↑ ${formatCount(above)}`,
		below > 0 && `↓ ${formatCount(below)}`,
	]);
	const more = line(hidden && ` ${hidden} more `);
	const inner = isBoxed ? width - 2 : width;
	const room = isBoxed ? inner : inner - widthOf(more);
	const remark = line(remarksOf(props).map((each) => each && dim(` · ${each}`)));
	const heading = line(name, widthOf(name) + leastRemark <= room && remark, ' ');
	return (
		<Box
			// Ink 6 keeps the room of a border's side that is switched off, so the box is made anew.
			key={String(isBoxed)}
			{...border}
			width={width}
			height={height}
			flexDirection="column"
			flexShrink={0}
			borderLeft={isBoxed}
			borderRight={isBoxed}
			borderBottom={isBoxed}
		>
			<Box position="absolute" marginTop={-1}>
				<Lines lines={[heading]} width={room} />
			</Box>
			<Table {...props} />
			{children}
			<Box
				position="absolute"
				marginTop={isBoxed ? height - 2 : -1}
				width={inner - Number(isBoxed)}
				justifyContent="flex-end"
			>
				<Lines lines={[more]} width={inner - Number(isBoxed)} />
			</Box>
		</Box>
	);
}

/** How the person has sorted and filtered the rows comes before the pane's own remark. */
function remarksOf({model, viewport: {id, table, sort}, remark}: Props): Heading['remark'][] {
	const column = table.columns.find(({name}) => name === sort?.column);
	const order = column?.name.toLowerCase() ?? 'urgency';
	const isSearched = model.isSearching && isSearchable(id);
	return [
		sort && (column ?? sort.isReversed) && `by ${order} ${sortArrow(column, sort)}`,
		isSearched ? `${plural(table.rows.length, 'row')} found` : remark,
	];
}
