import {type Cost, exactCost} from '../pricing/cost.ts';
import {NumberColumn, ValueColumn} from '../store/column.ts';

/** A growing list of costs. An exact one takes a single number. */
export class CostColumn {
	readonly #dollars = new NumberColumn();
	readonly #lowerBounds = new ValueColumn<Cost>();

	get(row: number): Cost {
		return this.#lowerBounds.get(row) ?? exactCost(this.#dollars.get(row));
	}

	set(row: number, cost: Cost): void {
		if (!cost.isLowerBound) this.#dollars.set(row, cost.usd);
		this.#lowerBounds.set(row, cost.isLowerBound ? cost : undefined);
	}
}
