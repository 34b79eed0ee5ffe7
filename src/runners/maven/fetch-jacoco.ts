import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeInside } from '../../sandbox/files.ts';
import type { Jacoco } from '../jvm/jacoco.ts';
import { fillOnce, isReady, isWritable, markUsed } from '../store.ts';
import type { Workspace } from '../types.ts';
import { linkInTemp } from './command.ts';
import { mavenHome } from './home.ts';
import type { Maven } from './maven.ts';

interface Jar {
  readonly artifact: string;
  readonly classifier: string;
  readonly sha256: string;
}

const VERSION = '0.8.14';
const AGENT: Jar = {
  artifact: 'org.jacoco.agent',
  classifier: 'runtime',
  sha256: '3fb76eea65f81bd9415202bab34b6571728841dff1ab8e6bbe81adc2e299face',
};
const CLI: Jar = {
  artifact: 'org.jacoco.cli',
  classifier: 'nodeps',
  sha256: '811c7f8c6b358c5d68a8973cfa867f6892be7a671b697a4b13c4b447e6daf75c',
};
const GET = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:get';

/** JaCoCo's agent and reporter, from the user's own Maven repositories. Undefined where they cannot be had. */
export async function fetchJacoco(maven: Maven, workspace: Workspace): Promise<Jacoco | undefined> {
  const agent = await fetchJar(AGENT, maven, workspace);
  const cli = agent && (await fetchJar(CLI, maven, workspace));
  return agent && cli ? { agent, report: (args) => maven.runJacoco(cli, ['report', ...args]) } : undefined;
}

/** One branch's Maven downloads it. Its checksum shows that the branch has not changed it, so all may then use it. */
async function fetchJar(
  { artifact, classifier, sha256 }: Jar,
  maven: Maven,
  workspace: Workspace,
): Promise<string | undefined> {
  const name = `${artifact}-${VERSION}-${classifier}.jar`;
  const own = path.join(mavenHome(workspace).repository, 'org/jacoco', artifact, VERSION, name);
  const shared = path.join(workspace.store, 'jacoco', sha256);
  if (!isReady(shared)) {
    const wanted = `-Dartifact=org.jacoco:${artifact}:${VERSION}:jar:${classifier}`;
    if (!fs.existsSync(own)) await maven.download(['--non-recursive', GET, wanted, '-Dtransitive=false']);
    if (!fs.statSync(own, { throwIfNoEntry: false })?.isFile()) return undefined;
    const content = fs.readFileSync(own);
    const isGenuine = createHash('sha256').update(content).digest('hex') === sha256;
    if (!isGenuine || !isWritable(path.dirname(shared))) return linkInTemp(own, workspace);
    await fillOnce(shared, workspace, async () => fs.writeFileSync(path.join(shared, name), content));
  }
  if (isWritable(shared)) markUsed(shared);
  // A Maven that is already running cannot be shown another folder.
  const copy = path.join(workspace.temp, name);
  writeInside(copy, fs.readFileSync(path.join(shared, name)));
  return copy;
}
