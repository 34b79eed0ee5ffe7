import { looksLikeTest } from '../../../model/paths.ts';
import { dependenciesOf, type Package } from '../packages.ts';
import { RUNNER_PACKAGES } from './programs.ts';
import type { ScriptStep } from './steps.ts';

/**
 * The steps of a script such as `node test/a.js && node test/b.js`, with those files given to `node --test`, which
 * takes each for one test. None where the package has a runner that those files may use.
 */
export function underNodeTest(steps: readonly ScriptStep[], { manifest }: Package): ScriptStep[] {
  const declared = dependenciesOf(manifest);
  const calls = steps.filter(startsTestFile);
  const [first] = calls;
  if (!first || [...RUNNER_PACKAGES, 'tape'].some((name) => declared.has(name))) return [];
  const files = calls.flatMap(({ argv }) => argv.slice(1));
  const earlier = steps.slice(0, steps.indexOf(first));
  return [...earlier, { ...first, kind: 'runner', argv: ['node', '--test', ...files] }];
}

function startsTestFile({ argv: [program, file = '', ...rest], cwd, scripts }: ScriptStep): boolean {
  return program === 'node' && rest.length === 0 && looksLikeTest(file) && cwd === '.' && !scripts.includes('pretest');
}
