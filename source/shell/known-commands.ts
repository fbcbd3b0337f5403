// The programs and subcommands that crew-top knows, and what allowing each without a prompt would risk.
//
// Only a subcommand that is listed here is ever named, since any other word may be an argument.
// A command gets an allow rule only if it is listed as `safe`: one that is not listed may do anything.

export type Risk = 'safe' | 'destroys' | 'publishes' | 'runs anything' | 'not known';

/** Words, with spaces between them, under the risk that they share. */
type ByRisk = Partial<Record<Risk, string>>;

function risksOf(words: ByRisk): ReadonlyMap<string, Risk> {
	const entries = Object.entries(words) as [Risk, string][];
	return new Map(
		entries.flatMap(([risk, list]) => list.split(/\s+/).map((word) => [word, risk] as const)),
	);
}

/** These only move about, print or filter. Beside another command, they are not what the prompt was for. */
export const incidental: ReadonlySet<string> = new Set(
	'cd pushd popd pwd echo printf true false : [ test set export unset exit sleep cat head tail grep wc sort uniq cut tr'.split(
		' ',
	),
);

/** These run the command that follows their own options. */
export const wrappers: ReadonlySet<string> = new Set(['env', 'time', 'timeout', 'nice', 'nohup']);

/** Programs with no subcommands. */
export const programRisks = risksOf({
	safe: `cd pwd echo printf sleep cat head tail grep rg wc cut tr ls tree stat file du df diff which date jq ps mkdir touch
		tsc eslint prettier biome vitest jest mocha pytest mypy pyright ruff black flake8 pylint rspec rubocop phpunit
		gofmt golangci-lint rustfmt shellcheck`,
	destroys:
		'rm rmdir unlink shred dd mv cp ln tee truncate chmod chown kill pkill killall find sed mkfs dropdb',
	publishes:
		'curl wget scp sftp rsync twine aws gcloud az vercel netlify fly flyctl heroku firebase wrangler',
	'runs anything': `sh bash zsh dash ksh fish pwsh powershell eval exec source . command sudo doas su ssh xargs watch
		env time timeout nice nohup node deno tsx ts-node python ruby perl php lua java Rscript osascript awk
		psql mysql sqlite3 npx bunx pnpx uvx make just rake gradle gradlew mvn tox`,
});

const packageManager = risksOf({
	safe: 'test t ci install i add ls list outdated audit view info why update build lint typecheck',
	destroys: 'uninstall remove rm prune cache',
	publishes: 'publish unpublish deprecate dist-tag',
	// These run a script of the project's, which may be one that deploys.
	'runs anything': 'run run-script start exec x dlx create init version dev',
});

const pip = risksOf({safe: 'install list show freeze check download', destroys: 'uninstall cache'});

const containers = risksOf({
	safe: 'ps images logs inspect version info pull',
	destroys: 'rm rmi kill stop down restart system volume image container network',
	publishes: 'push login build',
	'runs anything': 'run exec compose up start',
});

export const subcommandRisks: ReadonlyMap<string, ReadonlyMap<string, Risk>> = new Map([
	...['npm', 'pnpm', 'yarn', 'bun'].map((name) => [name, packageManager] as const),
	...['docker', 'podman', 'docker-compose'].map((name) => [name, containers] as const),
	['pip', pip],
	[
		'git',
		risksOf({
			safe: 'status diff log show blame grep add commit fetch pull merge cherry-pick revert init clone rev-parse ls-files describe',
			destroys:
				'reset clean checkout switch restore rm mv branch tag stash rebase worktree remote gc apply filter-branch',
			publishes: 'push',
			'runs anything': 'config bisect submodule',
		}),
	],
	[
		'gh',
		risksOf({
			safe: 'status search',
			publishes: 'pr issue release repo gist api run workflow secret auth',
		}),
	],
	[
		'cargo',
		risksOf({
			safe: 'build check test nextest bench clippy fmt doc tree add update fetch metadata',
			destroys: 'clean remove',
			publishes: 'publish yank',
			'runs anything': 'run install',
		}),
	],
	[
		'go',
		risksOf({
			safe: 'build test vet fmt list doc mod get',
			destroys: 'clean',
			'runs anything': 'run generate install tool',
		}),
	],
	[
		'uv',
		risksOf({
			safe: 'sync lock add tree build',
			destroys: 'remove pip venv cache',
			publishes: 'publish',
			'runs anything': 'run tool',
		}),
	],
	[
		'poetry',
		risksOf({
			safe: 'install lock add show check build',
			destroys: 'remove',
			publishes: 'publish',
			'runs anything': 'run',
		}),
	],
	['bundle', risksOf({safe: 'install update outdated', 'runs anything': 'exec'})],
	[
		'dotnet',
		risksOf({
			safe: 'build test restore format',
			destroys: 'clean',
			publishes: 'publish nuget',
			'runs anything': 'run',
		}),
	],
	[
		'kubectl',
		risksOf({
			safe: 'get describe logs top',
			destroys: 'delete drain',
			publishes: 'apply create patch rollout scale',
			'runs anything': 'exec run',
		}),
	],
	[
		'terraform',
		risksOf({safe: 'init fmt validate plan show', destroys: 'destroy state', publishes: 'apply'}),
	],
]);

/** Options that may come before a subcommand, and take no value. */
export const switches: ReadonlySet<string> = new Set(
	'-q -s -r -g --quiet --silent --no-pager --offline'.split(' '),
);

/** Options that may come before a subcommand, and take the next word as their value. */
export const optionsWithValue: ReadonlySet<string> = new Set(
	`-C -c -n -w -F -f -R --git-dir --work-tree --prefix --workspace --filter --dir --cwd --directory --project
	--manifest-path --context --namespace --repo --file`.split(/\s+/),
);
