import { withRepository } from '../../git/with-repository.ts';
import { type AgentChoice, AGENTS } from '../../setup/init/agent-files.ts';
import { init } from '../../setup/init/init.ts';
import { openQuestions } from '../../setup/init/questions.ts';
import { unique } from '../../system/collections.ts';
import { defineCommand, oneOf } from '../command.ts';

const CHOICES = ['none', ...(Object.keys(AGENTS) as AgentChoice[])] as const;

export const command = defineCommand({
  summary: 'Set this repository up: policy, hooks, CI and agent files',
  flags: {
    '-y, --yes': 'Ask nothing, and take every suggestion',
    '--agents <list>': `The agent files to add, with commas: ${CHOICES.join(', ')}`,
    '--no-ci': 'Write no CI workflow',
  },

  async run(_, flags) {
    const named = flags.agents?.split(',').map((name) => oneOf('--agents', name.trim(), CHOICES));
    const options = { agents: named && unique(named).filter((name) => name !== 'none'), ci: flags.ci !== false };
    const questions = await openQuestions(flags.yes ?? false);
    console.log(await withRepository(process.cwd(), (repository) => init(repository, questions, options)));
    return 0;
  },
});
