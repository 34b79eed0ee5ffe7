import fs from 'node:fs';
import path, { posix } from 'node:path';
import { XMLBuilder, XMLParser } from 'fast-xml-parser';
import { readInside, writeInside } from '../../sandbox/files.ts';
import type { ColdProject } from '../cold/project.ts';
import { endedEarly, failureAt, inTree, nothingLoaded, placesIn } from '../cold/failure.ts';
import { type Attempt, coldSession, type Ended } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import { parseJunit } from '../reports/junit.ts';
import { parseXml } from '../reports/xml.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { fileResults, kindOf } from './results.ts';
import { INSTALL } from './vendor.ts';

const CONFIGS = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'];
const OWN_CONFIG = '.phpunit.tdd.xml';
const FATAL = /(?:Fatal|Parse) error: +(?:Uncaught )?(.*)|^Message: +(.*)|^Error in bootstrap script: (.*\n.*)/m;

export function startSession(project: ColdProject, workspace: Workspace): Session {
  const cwd = path.join(workspace.root, project.dir);
  const tests = (): string[] =>
    workspace.tree.paths(project.dir).filter((file) => /(?<!(^|\/)vendor\/.*)Test\.php$/.test(file));
  return coldSession(project, workspace, {
    install: INSTALL,
    list: async () => ({ files: tests() }),

    async attempt({ launch, folder, aside }) {
      const files = tests().filter((file) => !aside.includes(file));
      if (files.length === 0) return { files: [] };
      const [junit, progress] = [path.join(folder, 'junit.xml'), path.join(folder, 'progress')];
      const program = fs.existsSync(path.join(cwd, 'vendor/bin/phpunit')) ? ['php', 'vendor/bin/phpunit'] : ['phpunit'];
      const reports = ['--log-junit', junit, '--log-teamcity', progress, '--no-coverage', '--do-not-cache-result'];
      const ended = await launch(
        [...program, ...reports, ...argumentsFor(project, workspace, files)],
        workspace.env,
      ).finally(() => fs.rmSync(path.join(cwd, OWN_CONFIG), { force: true }));
      const report = parseJunit(textOf(junit));
      if (report) return { files: await fileResults(report.cases, files, project, workspace) };
      return /^No tests executed!/m.test(ended.output)
        ? { files: [] }
        : stopped(ended, textOf(progress), files, project, workspace);
    },
  });
}

/** No option undoes `stopOnFailure` in every version, so the run gets a copy of the config without it. */
function argumentsFor({ dir, settings }: ColdProject, { root }: Workspace, files: readonly string[]): string[] {
  const args = settings.args.filter((word) => !word.startsWith('--stop-on-'));
  if (args.some((word) => /^(-c|--(no-)?configuration)/.test(word))) return args;
  const config = CONFIGS.map((name) => textOf(path.join(root, dir, name))).find(Boolean);
  if (config === undefined)
    return args.length > 0 ? args : [commonFolder(files.map((file) => posix.relative(dir, file)))];
  writeInside(path.join(root, dir, OWN_CONFIG), withoutStops(config));
  return ['--configuration', OWN_CONFIG, ...args];
}

function withoutStops(config: string): string {
  // PHPUnit will say what is wrong with it.
  if (!parseXml(config)) return config;
  const options = {
    preserveOrder: true,
    ignoreAttributes: (name: string) => name.startsWith('stopOn'),
    processEntities: false,
    parseTagValue: false,
  };
  // The builder takes a function there to mean all attributes.
  return new XMLBuilder({ ...options, ignoreAttributes: false }).build(new XMLParser(options).parse(config));
}

function commonFolder(files: readonly string[]): string {
  let folder = posix.dirname(files[0] ?? '.');
  while (folder !== '.' && !files.every((file) => file.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder;
}

/** A fatal error, or `exit`, ended PHP before the report was written. */
function stopped(
  { code, output }: Ended,
  progress: string,
  files: readonly string[],
  project: ColdProject,
  workspace: Workspace,
): Attempt {
  const fatal = FATAL.exec(output);
  const message = fatal?.slice(1).join('') ?? '';
  const failure = fatal
    ? failureAt(kindOf(message, true), message, output.slice(fatal.index), project, workspace)
    : endedEarly(code);
  const started = [...progress.matchAll(/locationHint='php_qn:\/\/(.+?)::/g)].map(([, name]) =>
    inTree(name, project, workspace),
  );
  const named = placesIn(output, project, workspace).map(({ file }) => file);
  const file = [...named, ...started].findLast((one) => one !== undefined && files.includes(one));
  if (file !== undefined) return { stopped: true, files: [{ file, tests: [], failure }] };
  if (failure.file !== undefined) return nothingLoaded(files, failure, project);
  throw runnerCrashed(project, cleanMessage(output, workspace.root));
}

function textOf(file: string): string {
  return readInside(file) ?? '';
}
