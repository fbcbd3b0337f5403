// What a model's id says: which model it is, and what changes that model's price.

/** The id as it is, then without what a gateway adds to it, then without its date too. */
export function spellingsOf(model: string): string[] {
	const whole = model.trim().toLowerCase();
	const bare = whole
		.replace(/^.*\//, '')
		.replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
		.replace(/\[\w+\]$/, '')
		.replace(/(?<=\d)-v\d+(:\d+)?$/, '');
	return [whole, bare, bare.replace(/[-@]20\d\d-?\d\d-?\d\d$/, '')];
}

/** `gpt-5.4-fast` is `gpt-5.4` in the tier `fast`. A gateway may put any word after a colon. */
export function splitTier(
	model: string,
): {readonly base: string; readonly tier: string} | undefined {
	const suffix =
		/(?:-(fast|free|flex|priority|batch|highspeed)|:(?!latest$)([a-z]+))(?:\[\w+\])?$/i.exec(
			model.trim(),
		);
	const tier = suffix?.[1] ?? suffix?.[2];
	return suffix && tier
		? {base: model.trim().slice(0, suffix.index), tier: tier.toLowerCase()}
		: undefined;
}

/** `deepseek-r1:14b`, `…:latest` and a distilled model are not the one that the vendor sells. */
export const isVariant = (id: string): boolean => /:(\d|latest$)|-distill/.test(id);

/** Amazon Bedrock charges more for Claude outside its `global.` ids, from version 4.5 on. */
export function isRegionalId(model: string): boolean {
	const [, region, name] =
		/(?:^|\/)([a-z-]+\.)?anthropic\.(claude-.*)/.exec(model.toLowerCase()) ?? [];
	if (!name || region === 'global.') return false;
	return !/^claude-([23]|v\d|instant|(opus|sonnet)-4(-[01])?(-2025|-v\d|$))/.test(name);
}
