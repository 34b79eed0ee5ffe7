import fs from 'node:fs';
import path, { posix } from 'node:path';
import { writeInside } from '../../sandbox/files.ts';
import type { ColdProject } from '../cold/project.ts';
import { attemptOf, EVENTS_VARIABLE, readEvents } from '../cold/events.ts';
import { coldSession } from '../cold/session.ts';
import { runnerMissing } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { gemEnv, gemFolders } from './gems.ts';
import script from './rspec.rb?raw';

const INSTALL = 'Install Ruby, and the gems of the project with `bundle install` or `gem install rspec`.';
const NO_GEMS = /cannot load such file -- (rspec\/core|bundler\/setup)|Could not find .* in |Bundler::Git/;

export async function startSession(project: ColdProject, workspace: Workspace): Promise<Session> {
  const gems = await gemEnv(project, workspace);
  workspace.sandbox.allow({ read: gemFolders(gems) });
  const env = { ...gems, ...workspace.env };
  const specs = (): string[] => workspace.tree.paths(project.dir).filter((file) => file.endsWith('_spec.rb'));
  return coldSession(project, workspace, {
    install: INSTALL,
    list: async () => ({ files: specs() }),

    async attempt({ launch, folder, aside }) {
      // RSpec looks in `spec` only where its program has this name.
      const [program, report] = [path.join(folder, 'rspec'), path.join(folder, 'events')];
      writeInside(program, script);
      const bundler = workspace.tree.has(posix.join(project.dir, 'Gemfile')) ? ['-rbundler/setup'] : [];
      const args = [...project.settings.args, '--no-fail-fast'];
      const ended = await launch(['ruby', ...bundler, program, ...args], { ...env, [EVENTS_VARIABLE]: report });
      if (!fs.existsSync(report) && NO_GEMS.test(ended.output)) {
        throw runnerMissing(project, INSTALL, cleanMessage(ended.output, workspace.root));
      }
      const remaining = specs().filter((file) => !aside.includes(file));
      return attemptOf(readEvents(report), ended, remaining, project, workspace);
    },
  });
}
