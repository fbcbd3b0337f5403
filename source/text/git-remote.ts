/**
 * `example.com/ada/shop`, whether the address is given for HTTPS or for SSH. A user name or a token
 * in it is dropped. Nothing for a remote that is a local path.
 */
export function remoteName(address: string | undefined): string | undefined {
	const withScheme = address?.includes('://')
		? address
		: address?.replace(/^([^/:]+):\/?/, 'ssh://$1/');
	if (withScheme === undefined || !URL.canParse(withScheme)) return undefined;
	const {hostname, pathname} = new URL(withScheme);
	return hostname ? (hostname + pathname.replace(/(\.git)?\/?$/, '')).toLowerCase() : undefined;
}
