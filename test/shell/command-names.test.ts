import fc from 'fast-check';
import {expect, test} from 'vitest';
import {commandNames, riskOf} from '../../source/shell/command-names.ts';

test.each([
	['npm test', 'npm test'],
	['cd web && npm test -- SECRET 2>&1 | tail -5', 'npm test'],
	['TOKEN=SECRET env A=SECRET timeout 60 npm --prefix SECRET test', 'npm test'],
	['git -C status push SECRET', 'git push'],
	['git add . && git commit -m "a; SECRET" ; git push', 'git add, git commit, git push'],
	[`git commit -m "$(cat <<'END'\nit's\nSECRET here\nEND\n)"`, 'git commit'],
	['git commit -m "rename `SECRET`"', 'git commit, (a script)'],
	["# don't\nnpm test\nrm -rf SECRET", 'npm test, rm'],
	['echo $(rm SECRET)', 'rm'],
	["python3 - <<'END'\nSECRET\nEND", 'python3'],
	['cat > SECRET <<END\nSECRET\nEND', '(writing a file)'],
	['cat SECRET > /dev/null', 'cat'],
	['for SECRET in SECRET; do pytest $SECRET; done', 'pytest'],
	['case $x in SECRET) ls;; esac', 'ls'],
	['SECRET() { make SECRET; }; SECRET', 'make'],
	['git SECRET', 'git'],
	['yarn SECRET', 'yarn'],
	['npm run SECRET', 'npm run'],
	['frobnicate SECRET', 'frobnicate'],
	['timeout -s SECRET 5 ls', 'timeout'],
	['sudo -u SECRET npm test', 'sudo'],
	['bash -c "SECRET"', 'bash'],
	['/home/SECRET/bin/git status', 'git status'],
	['./SECRET', '(a script)'],
	['SECRET.sh', '(a script)'],
	['$SECRET test', '(a script)'],
	['curl https://x/?a=1&SECRET', 'curl, (a script)'],
	['KEY= SECRET npm test', '(a script)'],
	['./bin/date20260131', '(a script)'],
	['npm --tag test publish', 'npm'],
	['git --no-pager log', 'git log'],
	['{ echo a; } > SECRET', '(writing a file)'],
	['A=SECRET', ''],
	['echo "SECRET', ''],
	['', ''],
])('%j is named %j', (command, names) => {
	expect(commandNames(command).join(', ')).toBe(names);
});

test('no argument shows, however it is quoted and whatever comes before it', () => {
	const secrets = [
		'SECRET',
		'"a; SECRET"',
		"'\nSECRET'",
		'--x=SECRET',
		'$SECRET',
		'> SECRET',
		'a/SECRET',
	];
	const start = fc.constantFrom(
		'git',
		'npm',
		'npm run',
		'env',
		'nice',
		'docker',
		'tool',
		'A=SECRET ls',
		'cd',
	);
	const command = fc.tuple(
		start,
		fc.array(fc.constantFrom(...secrets, '-C', '--', 'test')),
		fc.constantFrom(';', '\n', '&&', '|'),
	);
	const property = fc.property(fc.array(command), (commands) => {
		const text = `${commands.flat(2).join(' ')} true`;
		const names = commandNames(text);
		expect(names).not.toEqual([]);
		expect(names.join()).not.toContain('SECRET');
	});
	fc.assert(property, {seed: 1, numRuns: 300});
});

test.each([
	['safe', 'npm test, git status, cargo build, pip3 install, pytest, ls'],
	['destroys', 'rm, git reset, git clean, find, kubectl delete, (writing a file)'],
	['publishes', 'git push, npm publish, gh pr, docker push, docker build, terraform apply, curl'],
	['runs anything', 'bash, python3.12, node, sudo, npx, npm run, make, docker run, (a script)'],
	['not known', 'frobnicate, git, npm, bun, constructor'],
])('%s: %s', (risk, names) => {
	expect(new Set(names.split(', ').map(riskOf))).toEqual(new Set([risk]));
});
