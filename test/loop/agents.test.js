import { describe, expect, test } from 'vitest';
import { realClaude, realCodex, scriptedModel } from '../support/scripted-model.js';
import { needs } from '../support/toolchains.js';
import { loopProject, QUICK, sourceOf, testOf } from './support.js';

const [claude, codex] = await Promise.all([realClaude(), realCodex()]);
const APPROVE = { answer: { approved: true, findings: [] } };

/** How each program's model writes a file. */
const AGENTS = [
  ['claude', claude, (file, content) => ({ tool: 'Write', input: { file_path: file, content } })],
  [
    'codex',
    codex,
    (file, content) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${file}\n${content.trimEnd().replaceAll(/^/gm, '+')}\n*** End Patch\n`,
    }),
  ],
];

describe.each(AGENTS)('the real %s, against a scripted model', (kind, real, write) => {
  async function run(script, args, overrides = {}) {
    const agent = { kind, command: undefined, timeoutSeconds: 120, prices: { input: 1, output: 10 } };
    const project = loopProject({ config: { ...QUICK, agent } });
    const model = await scriptedModel(script);
    const env = { ...real.env(model.url), ...overrides };
    const result = await project.tdd(['run', 'Double a number', '--branch', 'result', ...args], { env });
    model.close();
    return { ...result, project, requests: model.requests };
  }
  const isThere = needs(kind, real ?? false);

  test.runIf(isThere)('takes a step from a specification to a passing audit, within its permissions', async () => {
    const replies = {
      planner: [{ answer: { steps: [{ ...STEP, testFiles: ['test/twice.test.js'] }] } }],
      researcher: [write('notes.md', 'forbidden'), { text: 'Tests use node:test.' }],
      tester: [write('test/twice.test.js', testOf('twice'))],
      implementer: [
        write('test/twice.test.js', '// forbidden'),
        write('src/twice.js', sourceOf('twice')),
        { shell: 'node --test test/twice.test.js' },
      ],
      refactorer: [],
    };
    const roleOf = (prompt) => /# You are the (.*)/.exec(prompt)?.[1];
    const { exitCode, all, project, requests } = await run(
      ({ prompt, results }) => (replies[roleOf(prompt)] ?? [APPROVE])[results.length],
      [],
    );

    expect(exitCode, all).toBe(0);
    expect((await project.audit('--head', 'result')).commits.map(({ phase }) => phase)).toEqual(['red', 'green']);
    // The agent's own permissions stopped both forbidden writes, so no attempt was lost to them.
    expect(project.events('attempt_rejected')).toEqual([]);
    const last = requests.findLast(({ prompt }) => roleOf(prompt) === 'implementer');
    expect(last.results.at(-1)).toMatch(/pass 1/);
    expect(kind === 'claude' ? last.body.model : last.body.reasoning?.effort).toMatch(/haiku|low/);
    expect(project.state().spent.tester.cost).toBeGreaterThan(0);
  });

  test.runIf(isThere)('stops at once, with the remedy, where its key is refused', async () => {
    const { exitCode, stderr, project } = await run(() => ({ status: 401 }), []);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/signed out[^]*(ANTHROPIC_API_KEY|codex login)/);
    expect(project.events('agent_started')).toHaveLength(1);
  });

  test.runIf(isThere)('stops at once where it has no key', async () => {
    const { exitCode, stderr } = await run(() => APPROVE, [], {
      ANTHROPIC_API_KEY: undefined,
      SCRIPTED_KEY: undefined,
    });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('signed out')]);
  });

  test.runIf(isThere)('loses one attempt to a rate limit, and stops at the budget', async () => {
    let calls = 0;
    const script = () => (calls++ === 0 ? { status: 429 } : { answer: { steps: [STEP] } });
    const { exitCode, stderr, project } = await run(script, ['--budget', '0.001'], { CLAUDE_CODE_MAX_RETRIES: '0' });
    expect(project.events('attempt_rejected')).toMatchObject([{ role: 'planner', cause: 'rate-limited' }]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('its budget is $0.001')]);
  });
});

const STEP = {
  id: 'twice',
  title: 'Double a number',
  context: '',
  testLayer: 'unit',
  dependsOn: [],
  testFiles: [],
  implementationFiles: [],
  testTitles: [],
};
