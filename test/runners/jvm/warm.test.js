import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import which from 'which';
import { reached } from '../../../src/replay/narrow.ts';
import { runner } from '../../../src/runners/maven/runner.ts';
import { filesOf, replace } from '../../support/conformance.js';
import { tempFolder } from '../../support/repo.js';
import { needs } from '../../support/toolchains.js';
import { createWorkspace, request } from '../../support/workspace.js';

const FEES = 'fees/src/main/java/shop/Fees.java';
const CART_TEST = 'cart/src/test/java/shop/CartTest.java';
const SAME_HOME = 'assert System.getProperty("user.home").equals(System.getenv("HOME"));';
const POMS = ['pom.xml', 'fees/pom.xml', 'cart/pom.xml'];

const named = (name) => `<groupId>com.example</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
const modulePom = (name, more = '') =>
  `<project><modelVersion>4.0.0</modelVersion><parent>${named('shop')}</parent><artifactId>${name}</artifactId>${more}</project>`;
const testClass = (name, body) =>
  `package shop;\nclass ${name} {\n  @org.junit.jupiter.api.Test\n  void works() throws Exception { ${body} }\n}\n`;

const FILES = {
  'pom.xml': String(filesOf('maven')['pom.xml']).replace(
    '<properties>',
    '<packaging>pom</packaging><modules><module>fees</module><module>cart</module></modules><properties>',
  ),
  'fees/pom.xml': modulePom('fees'),
  'cart/pom.xml': modulePom('cart', `<dependencies><dependency>${named('fees')}</dependency></dependencies>`),
  [FEES]: 'package shop;\nclass Fees {\n  static int fee() { return 1; }\n  static int idle() { return 7; }\n}\n',
  'fees/src/test/java/shop/FeesTest.java': testClass('FeesTest', 'absent();'),
  [CART_TEST]: testClass('CartTest', `assert Fees.fee() == 1; ${SAME_HOME}`),
};

describe.runIf(needs('mvn'))('a Maven that is kept running', () => {
  const bin = tempFolder();
  const log = path.join(bin, 'starts');
  let workspace;
  let session;

  /** Runs one module's tests after some edits, and counts how often Maven had to start for that. */
  async function run(unit, edits, options) {
    workspace.lay(edits);
    for (const dir of ['fees', 'cart'])
      fs.rmSync(path.join(workspace.root, dir, 'target'), { recursive: true, force: true });
    fs.writeFileSync(log, '');
    const [{ files, coverage }] = await session.run(request([unit], options));
    const [{ failure, tests }] = files;
    const starts = fs.readFileSync(log, 'utf8').split('\n').length - 1;
    return { outcome: (failure ?? tests[0].failure)?.kind ?? tests[0].status, starts, coverage };
  }

  beforeAll(async () => {
    fs.writeFileSync(path.join(bin, 'mvn'), `#!/bin/sh\necho >>"${log}"\nexec "${which.sync('mvn')}" "$@"\n`, {
      mode: 0o755,
    });
    const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}` };
    workspace = await createWorkspace(FILES, { env });
    session = await workspace.start(runner, { program: 'mvn' });
    expect(await run('cart', {}, { cover: [FEES] })).toMatchObject({ outcome: 'passed' });
  });

  it('builds other modules, sources and versions in the same process, with coverage', async () => {
    const release = Object.fromEntries(POMS.map((pom) => [pom, (text) => text.replaceAll('>1.0<', '>1.1<')]));
    const edits = { ...release, [FEES]: replace('return 1', 'return 2') };
    const { coverage, ...ran } = await run('cart', edits, { cover: [FEES] });
    expect(ran).toEqual({ outcome: 'assertion', starts: 0 });
    const isRun = (code) => reached(coverage[FEES], [FILES[FEES].indexOf(code), FILES[FEES].indexOf(code) + 1]);
    expect(['1;', '7;'].map(isRun)).toEqual([true, false]);
    expect(await run('fees', {})).toMatchObject({ outcome: 'missing', starts: 0 });
  });

  it("follows a POM to another release of JUnit, with Surefire's launcher for it", async () => {
    const launcher = 'Class.forName("org.junit.platform.launcher.Launcher").getPackage().getImplementationVersion()';
    const using = (release) => ({
      'pom.xml': (text) => text.replace(/>5\.\d+\.\d+</, `>5.${release}<`),
      [CART_TEST]: testClass('CartTest', `assert ${launcher}.equals("1.${release}");`),
    });
    expect(await run('cart', using('10.1'))).toMatchObject({ outcome: 'passed' });
    expect(await run('cart', using('11.4'))).toMatchObject({ outcome: 'passed', starts: 0 });
  });

  it('starts anew after tests that ran in its own JVM', async () => {
    const edits = {
      'pom.xml': replace('<properties>', '<properties><forkCount>0</forkCount>'),
      [CART_TEST]: testClass(
        'CartTest',
        'assert java.security.Security.getProperty("seen") == null; java.security.Security.setProperty("seen", "yes");',
      ),
    };
    expect(await run('cart', edits)).toMatchObject({ outcome: 'passed', starts: 0 });
    expect(await run('cart', {})).toMatchObject({ outcome: 'passed', starts: 1 });
  });
});
