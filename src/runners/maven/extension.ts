import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { writeInside } from '../../sandbox/files.ts';
import { remember } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { removeAll } from '../../system/scratch.ts';
import { makeRealFolder } from '../borrow.ts';
import { javaProgram, QUICK_START, toolchainDigest } from '../jvm/toolchain.ts';
import { launch, timeLimit } from '../launch.ts';
import type { Workspace } from '../types.ts';
import { mavenEnv, mavenLine } from './command.ts';
import type { MavenProject } from './runner.ts';
import source from './WarmMaven.java?raw';

const COMPONENTS = `<component-set><components><component>
  <role>org.apache.maven.eventspy.EventSpy</role>
  <role-hint>tdd</role-hint>
  <implementation>WarmMaven</implementation>
</component></components></component-set>`;

const compiled = new Map<string, Promise<string | undefined>>();

/** The folder of `WarmMaven.java`, compiled for the project's Maven. Undefined where it does not suit that Maven. */
export async function warmingExtension(project: MavenProject, workspace: Workspace): Promise<string | undefined> {
  const { tree, buildCache } = workspace;
  const wrapper = tree.entry(path.posix.join(project.dir, '.mvn/wrapper/maven-wrapper.properties'))?.oid;
  const key = digest(source, project.settings.program, wrapper, await toolchainDigest('mvn', workspace));
  const folder = path.join(buildCache, `maven-extension-${key}`);
  return remember(compiled, folder, async () => {
    const isThere = fs.existsSync(folder) || (await compileInto(folder, project, workspace));
    return isThere ? folder : undefined;
  });
}

async function compileInto(folder: string, project: MavenProject, workspace: Workspace): Promise<boolean> {
  const limit = timeLimit(workspace.timeouts.install);
  const job = { project, workspace, limit, env: mavenEnv(workspace, QUICK_START) };
  const about = stripVTControlCharacters((await launch(mavenLine(project, workspace, ['--version']), job)).output);
  const home = /^Maven home: (.+)/m.exec(about)?.[1];
  // Maven 4 keeps other things between builds.
  if (home === undefined || !/^Apache Maven 3\./m.test(about)) return false;

  const draft = fs.mkdtempSync(`${folder}-`);
  const file = path.join(draft, 'WarmMaven.java');
  writeInside(file, source);
  makeRealFolder(path.join(draft, 'META-INF/plexus'));
  writeInside(path.join(draft, 'META-INF/plexus/components.xml'), COMPONENTS);
  const libraries = ['lib', 'boot'].map((name) => path.join(home, name, '*')).join(path.delimiter);
  const options = ['-source', '8', '-target', '8', '-proc:none', '-classpath', libraries];
  const tuning = QUICK_START.map((option) => `-J${option}`);
  const { code } = await launch([javaProgram(workspace, 'javac'), ...tuning, ...options, file], job);
  // Another tdd may have got there first.
  if (code === 0 && !fs.existsSync(folder)) fs.renameSync(draft, folder);
  else removeAll(draft);
  return code === 0;
}
