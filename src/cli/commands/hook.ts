import { text } from 'node:stream/consumers';
import { withRepository } from '../../git/with-repository.ts';
import { answerAgent } from '../../hooks/agent/answer.ts';
import { defineCommand, oneOf } from '../command.ts';

type Hook = (args: string[]) => Promise<number>;

/** Each is loaded only when it fires. The commit hooks get the process id of git first. */
const HOOKS = {
  async 'pre-commit'([pid = '']) {
    const { preCommit } = await import('../../hooks/commit/pre-commit.ts');
    return withRepository(process.cwd(), (repository) => preCommit(repository, pid));
  },
  async 'commit-msg'([pid = '', file = '']) {
    const { commitMsg } = await import('../../hooks/commit/commit-msg.ts');
    return withRepository(process.cwd(), (repository) => commitMsg(repository, pid, file));
  },
  async 'pre-push'([remote = '']) {
    const [{ prePush }, input] = await Promise.all([import('../../hooks/pre-push.ts'), text(process.stdin)]);
    return withRepository(process.cwd(), (repository) => prePush(repository, remote, input));
  },
  async 'agent-tool'() {
    const { guardTool } = await import('../../hooks/agent/guard.ts');
    return answerAgent(guardTool);
  },
  async 'agent-stop'() {
    const { guardStop } = await import('../../hooks/agent/stop.ts');
    return answerAgent(guardStop);
  },
} satisfies Record<string, Hook>;

export const command = defineCommand({
  operands: '<name> [...args]',
  summary: 'Do the work of a git hook or an agent hook',
  hidden: true,

  run([name, ...args]) {
    const names = Object.keys(HOOKS) as [keyof typeof HOOKS];
    return HOOKS[oneOf('The hook', name, names)](args);
  },
});
