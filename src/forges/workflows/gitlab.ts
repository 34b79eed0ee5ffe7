import { stringify } from 'yaml';
import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { JOB_FILE, PIPELINE_FILE, readPipeline } from './gitlab-pipeline.ts';
import template from './gitlab.yml?raw';
import type { Workflow } from './index.ts';
import { installLines, type InstallSource } from './source.ts';
import { fillTemplate } from './template.ts';
import { setupsFor, usesLfs } from './toolchains.ts';
import { nodeVersion } from './versions.ts';

const TARBALL = '.gitlab/tdd-audit.tgz';
const TOKENS = ['CI_JOB_TOKEN', 'CI_REPOSITORY_URL', 'CI_REGISTRY_PASSWORD', 'CI_DEPENDENCY_PROXY_PASSWORD'];
const REPORT = '--format junit --output tdd-report.xml';

const FOR_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"';
const FOR_BRANCHES = '$CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH';

const MOVE_JOBS = `# Only a merge request's own pipeline can block it. These rules make your other jobs run there too.
workflow:
  rules:
    - if: ${FOR_REQUESTS}
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always
`;

export async function gitlabWorkflow(tree: Tree, source: InstallSource): Promise<Workflow> {
  const { placement, stage, includesJob } = await readPipeline(tree);
  const { image, commands } = await machineFor(tree);
  const inBranch = placement === 'branch';
  // The project's own packages may be in GitLab's registry.
  const npmrc = (await tree.text('.npmrc')) ?? '';

  const text = fillTemplate(template, {
    WORKFLOW: placement === 'move' ? [MOVE_JOBS] : [],
    PLACE: [toYaml({ stage, image, rules: [{ if: inBranch ? FOR_BRANCHES : FOR_REQUESTS }] })],
    SUBMODULES: tree.has('.gitmodules') ? ['GIT_SUBMODULE_STRATEGY: recursive'] : [],
    TOOLCHAINS: [toYaml(commands)],
    INSTALL: installLines(source, TARBALL),
    TOKENS: [`unset ${TOKENS.filter((name) => !npmrc.includes(name)).join(' ')}`],
    // The event of a push names only the new commits, but the whole branch must be judged.
    AUDIT: [`- tdd audit ${inBranch ? '--base "origin/$BASE" ' : ''}${REPORT}`],
  });

  const files = [{ path: JOB_FILE, content: text }];
  const notes: string[] = [];
  if (!tree.has(PIPELINE_FILE)) files.push({ path: PIPELINE_FILE, content: `include:\n  - local: ${JOB_FILE}\n` });
  else if (!includesJob) notes.push(`Add \`- local: ${JOB_FILE}\` under \`include:\` in your ${PIPELINE_FILE}.`);
  if (inBranch) {
    notes.push(
      'The job runs in branch pipelines, so that your own jobs go on blocking a merge. It sees no description there. ' +
        `Once your \`workflow:rules\` make merge request pipelines, delete ${JOB_FILE} and run this again.`,
    );
  }
  return { files, tarball: TARBALL, notes };
}

/** A job has one image. It is that of the first language which has one, and Debian's packages give the others. */
async function machineFor(tree: Tree): Promise<{ image: string; commands: string[] }> {
  const [setups, node, lfs] = await Promise.all([setupsFor(tree), nodeVersion(tree), usesLfs(tree)]);
  const main = setups.find(({ image }) => image !== undefined);
  const others = setups.filter((setup) => setup !== main).flatMap(({ packages = [] }) => packages);
  const packages = unique(['bubblewrap', ...(main ? ['git', 'curl'] : []), ...(lfs ? ['git-lfs'] : []), ...others]);
  return {
    image: main?.image ?? `node:${node}`,
    commands: [
      `apt-get update -qq && apt-get install -qq -y ${packages.join(' ')}`,
      ...(main ? installNode(node) : []),
      ...setups.flatMap(({ commands = [] }) => commands),
    ],
  };
}

function installNode(major: number): string[] {
  return [
    `RELEASE=https://nodejs.org/dist/latest-v${major}.x ARCH=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')`,
    'FILE=$(curl -fsSL "$RELEASE/SHASUMS256.txt" | grep -o "node-v.*-linux-$ARCH.tar.gz")',
    'curl -fsSL "$RELEASE/$FILE" | tar -xz -C /usr/local --strip-components=1',
  ];
}

function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 0 }).trimEnd();
}
