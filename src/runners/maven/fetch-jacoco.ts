import fs from 'node:fs';
import path from 'node:path';
import type { Jacoco } from '../jvm/jacoco.ts';
import type { Workspace } from '../types.ts';
import { linkInTemp } from './command.ts';
import { mavenHome } from './home.ts';
import type { Maven } from './maven.ts';

const VERSION = '0.8.14';
const COPY = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy';

/** JaCoCo's agent and reporter, from the user's own Maven repositories. Undefined where they cannot be had. */
export async function fetchJacoco(maven: Maven, workspace: Workspace): Promise<Jacoco | undefined> {
  const fetch = async (artifact: string, classifier: string): Promise<string | undefined> => {
    const name = `${artifact}-${VERSION}-${classifier}.jar`;
    const kept = path.join(mavenHome(workspace).repository, 'org/jacoco', artifact, VERSION, name);
    if (fs.existsSync(kept)) return linkInTemp(kept, workspace);
    const wanted = `-Dartifact=org.jacoco:${artifact}:${VERSION}:jar:${classifier}`;
    await maven.download(['--non-recursive', COPY, wanted, `-DoutputDirectory=${workspace.temp}`]);
    const copy = path.join(workspace.temp, name);
    return fs.existsSync(copy) ? copy : undefined;
  };
  const agent = await fetch('org.jacoco.agent', 'runtime');
  const cli = agent && (await fetch('org.jacoco.cli', 'nodeps'));
  return agent && cli ? { agent, report: (args) => maven.runJacoco(cli, ['report', ...args]) } : undefined;
}
