import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeInside } from '../../sandbox/files.ts';
import { groupBy } from '../../system/collections.ts';
import type { ColdProject } from '../cold/project.ts';
import { attemptOf, EVENTS_VARIABLE, readEvents, type RunEvent } from '../cold/events.ts';
import { failureAt, nothingLoaded, placesIn } from '../cold/failure.ts';
import { type Attempt, coldSession } from '../cold/session.ts';
import { inherited } from '../compiled/settings.ts';
import { compilerCrashed, runnerMissing } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import formatter from './formatter.exs?raw';

const INSTALL = 'Install Elixir, and the dependencies of the project with `mix deps.get`.';
const NO_DEPENDENCIES = /Unchecked dependencies|Could not find (Hex|an SCM)/;
const COMPILE_ERROR = /^== Compilation error in file (.+) ==$/m;
const CRASH = /Internal consistency check failed|internal error in|Crash dump is being written/;
const DOCTEST = /^(\S+\/\d+|module \S+) \((\d+)\)$/;
const SYNTAX = /\((Syntax|TokenMissing|MismatchedDelimiter)Error\)/;
const MISSING =
  /undefined (function|variable)|is undefined|is not loaded|is not available|unknown key .* for struct|key .* not found/;

export function startSession(project: ColdProject, workspace: Workspace): Session {
  const env = mixEnv(project, workspace);
  const tests = (): string[] => workspace.tree.paths(project.dir).filter((file) => file.endsWith('_test.exs'));
  return coldSession(project, workspace, {
    install: INSTALL,
    list: async () => ({ files: tests() }),

    async attempt({ launch, folder, aside }) {
      const files = tests().filter((file) => !aside.includes(file));
      if (files.length === 0) return { files: [] };
      const [script, report] = [path.join(folder, 'formatter.exs'), path.join(folder, 'events')];
      writeInside(script, formatter);
      // Mix compares times in whole seconds, and so would miss an edit without `--force`.
      const args = [...project.settings.args, '--force', '--formatter', 'TddAudit.Formatter'];
      const ended = await launch(['elixir', '-r', script, '-S', 'mix', 'test', ...args], {
        ...env,
        [EVENTS_VARIABLE]: report,
      });
      const events = numberDoctests(readEvents(report));
      if (!events.some(({ type }) => type === 'finished')) {
        if (NO_DEPENDENCIES.test(ended.output))
          throw runnerMissing(project, INSTALL, cleanMessage(ended.output, workspace.root));
        if (CRASH.test(ended.output)) throw compilerCrashed(project, cleanMessage(ended.output, workspace.root));
        if (COMPILE_ERROR.test(ended.output)) return uncompiled(ended.output, files, project, workspace);
      }
      return attemptOf(events, ended, files, project, workspace);
    },
  });
}

/** ExUnit numbers doctests through their module, so a new one would rename all after it. Each function counts its own. */
function numberDoctests(events: readonly RunEvent[]): RunEvent[] {
  const doctests = events
    .filter((event) => event.type === 'test')
    .flatMap((event) => {
      const match = DOCTEST.exec(event.name.at(-1) ?? '');
      return match ? [{ event, subject: [...event.name.slice(0, -1), match[1] ?? ''], number: Number(match[2]) }] : [];
    });
  const renamed = new Map<RunEvent, RunEvent>();
  for (const alike of groupBy(doctests, ({ subject }) => subject.join(' ')).values()) {
    for (const [index, { event, subject }] of alike.sort((a, b) => a.number - b.number).entries()) {
      renamed.set(event, { ...event, name: [...subject.slice(0, -1), `${subject.at(-1)} (${index + 1})`] });
    }
  }
  return events.map((event) => renamed.get(event) ?? event);
}

function uncompiled(output: string, files: readonly string[], project: ColdProject, workspace: Workspace): Attempt {
  // Later versions print the errors first, and the heading last.
  const message = output.slice(output.search(/^\s*error: |^== Compilation error/m));
  const failure = failureAt(kindOf(message), message, '', project, workspace);
  const name = COMPILE_ERROR.exec(output)?.[1];
  const own = files.find((file) => `/${file}`.endsWith(`/${name}`));
  if (own !== undefined) return { stopped: true, files: [{ file: own, tests: [], failure }] };
  if (placesIn(message, project, workspace).length === 0)
    return nothingLoaded(files, { ...failure, kind: 'exception' }, project);
  return { files: files.map((file) => ({ file, tests: [], failure })) };
}

function kindOf(error: string): Failure['kind'] {
  if (SYNTAX.test(error)) return 'syntax';
  return MISSING.test(error) ? 'missing' : 'exception';
}

/** Builds stay out of the checkout. Some dependencies build in their own folder, so the user's are copied. */
function mixEnv({ dir }: ColdProject, { env, temp, userRoot, sandbox }: Workspace): Record<string, string> {
  const folder = fs.mkdtempSync(path.join(temp, 'mix-'));
  const [installed, copy] = [path.join(userRoot, dir, 'deps'), path.join(folder, 'deps')];
  if (fs.existsSync(installed)) fs.cpSync(installed, copy, { recursive: true, dereference: true });
  const { MIX_HOME = path.join(os.homedir(), '.mix'), MIX_ARCHIVES } = process.env;
  sandbox.allow({ read: [MIX_HOME, MIX_ARCHIVES ?? MIX_HOME] });
  return {
    MIX_HOME,
    // Idle schedulers would spin, and take the processor from other checkouts.
    ELIXIR_ERL_OPTIONS: '+fnu +sbwt none +sbwtdcpu none +sbwtdio none',
    ...inherited(/^MIX_ARCHIVES$/),
    ...env,
    MIX_ENV: 'test',
    MIX_BUILD_ROOT: path.join(folder, 'build'),
    MIX_DEPS_PATH: copy,
  };
}
