// A synthetic crew that spends money over two days. Times are minutes, as in rows.js.
import * as codex from './rollouts.js';
import {minutes, stamp} from './rows.js';
import {marker, transcript, writeTranscripts} from './transcripts.js';

export const spendersAt = stamp(60);

const yesterday = -24 * 60;
const sonnet = (millions) => ({model: 'claude-sonnet-4-6', usage: [0, millions * 1e6, 0, 0]});
const named = (session, customTitle) => session.line(0, 'custom-title', {customTitle});

/** Waited two hours for a permission yesterday, and asks for another now. It costs $15 a million. */
function checkout() {
	const s = transcript('s1', {gitBranch: 'checkout'});
	const bash = (minute, id, description, millions) =>
		s.call(minute, id, 'Bash', {command: marker, description}, sonnet(millions));
	const edit = (minute, id, file) =>
		s.call(
			minute,
			id,
			'Edit',
			{file_path: `/projects/shop/${file}`, new_string: marker},
			sonnet(0.02),
		);
	return [
		s.prompt(yesterday),
		edit(yesterday + 10, 'c1', 'source/cart.ts'),
		s.result(yesterday + 130, 'c1'),
		s.answer(yesterday + 140, sonnet(0.18)),
		named(s, 'Fix the checkout'),
		s.prompt(0),
		...s.todos(1, {'Round the totals': 'in_progress'}).map(pricedAs(sonnet(0))),
		bash(12, 'c2', 'Run the cart tests', 0.1),
		s.failure(13.5, 'c2'),
		edit(26, 'c3', 'source/checkout/payment/providers/rounding.ts'),
		s.result(26, 'c3'),
		bash(40, 'c4', 'Run the cart tests again', 0.1),
		s.result(40.5, 'c4'),
		edit(50, 'c5', 'migrations/0042-round-totals.sql'),
	];
}

const pricedAs =
	({model}) =>
	(line) =>
		line.type === 'assistant' ? {...line, message: {...line.message, model, usage: {}}} : line;

/** Runs on a model that has no price. */
function search() {
	const s = transcript('s2', {gitBranch: 'search'});
	const house = {model: 'house-model-1', usage: [40_000, 2000, 0, 0]};
	return [named(s, 'Tune the search'), s.prompt(30), s.text(40, house), s.answer(45, house)];
}

/** Has used `percent` of its five hours. */
function invoices(percent) {
	const window = (used, length, resets) => ({
		used_percent: used,
		window_minutes: length,
		resets_at: minutes(resets) / 1000,
	});
	const count = codex.count(57, [200_000, 0, 100_000]);
	count.payload.info.model_context_window = 1_000_000;
	count.payload.rate_limits = {
		primary: window(percent, 300, 120),
		secondary: window(31, 7 * 24 * 60, 3 * 24 * 60),
	};
	return [
		codex.header(48, 'x1', {git: {branch: 'invoices'}}),
		...codex.prompt(48).filter(({type}) => type !== 'turn_context'),
		codex.line(48, 'turn_context', {model: 'gpt-5'}),
		count,
	];
}

/** Returns the folders that hold the transcripts. */
export function writeSpenders(place, {percent = 42} = {}) {
	place.write(codex.rolloutPath('x1'), invoices(percent));
	return [writeTranscripts(place, [...checkout(), ...search()]), place.at('home/codex')];
}
