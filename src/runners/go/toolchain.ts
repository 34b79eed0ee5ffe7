import path from 'node:path';
import { remember } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { TddError } from '../../system/errors.ts';
import { foldersOf } from '../../system/folders.ts';
import { run, UNCONFINED } from '../../system/process.ts';
import { describeProject, runnerMissing } from '../failures.ts';
import { requireSuccess } from '../launch.ts';
import type { Host, Project, Workspace } from '../types.ts';
import { branchCache, sharedCache } from './build-cache.ts';
import { MANIFEST } from './types.ts';

/** The user's settings that decide what is built. */
const BUILD = ['GOFLAGS', 'GOEXPERIMENT', 'CGO_ENABLED', 'CGO_CFLAGS', 'CGO_CXXFLAGS', 'CGO_LDFLAGS', 'CC', 'CXX'];
/** Go finds these through `HOME`, which tests do not get. */
const PLACES = ['GOROOT', 'GOPATH', 'GOMODCACHE'];

/** `go`, for the tree that is laid, with its environment. It has no proxy, whose address may hold a password. */
export interface Toolchain {
  readonly go: string;
  readonly env: Record<string, string>;
  /** The part of `env` that the user's own Go gives, and that no branch can set. */
  readonly settings: Record<string, string>;
}

const toolchains = new Map<string, Promise<Record<string, string>>>();

export async function fingerprint(project: Project): Promise<string> {
  return digest(await goEnv(project, ['GOVERSION', 'GOOS', 'GOARCH', ...BUILD], '/', process.env));
}

/** Downloads the tree's modules, and the version of Go that it asks for, into the user's module cache. */
export async function toolchainFor(project: Project, workspace: Workspace): Promise<Toolchain> {
  const { tree, root } = workspace;
  const GOWORK = await workFile(project, workspace);
  // In a go.work, a module is built with the requirements of all the others too.
  const home = GOWORK === 'off' ? project.dir : path.posix.dirname(GOWORK);
  const files = tree.find(MANIFEST).filter((file) => GOWORK !== 'off' || path.posix.dirname(file) === home);
  const key = digest(
    workspace.env['PATH'],
    home,
    files.map((file) => tree.entry(file)?.oid),
  );
  const work = { GOWORK: GOWORK === 'off' ? GOWORK : path.join(root, GOWORK) };
  const found = await remember(toolchains, key, async () => {
    const [cwd, env] = [path.join(root, project.dir), { ...process.env, ...work }];
    const settings = await goEnv(project, ['GOVERSION', ...BUILD, ...PLACES], cwd, env);
    const texts = await Promise.all(files.map((file) => tree.text(file)));
    const hasRequirements = texts.some((text) => /^\s*require\b/m.test(text ?? ''));
    const isVendored = tree.has(path.posix.join(home, 'vendor/modules.txt'));
    if (hasRequirements && !isVendored) await download(project, cwd, env, workspace);
    return settings;
  });
  const bin = path.join(found['GOROOT'] ?? '', 'bin');
  const read = [found['GOROOT'], found['GOMODCACHE'], sharedCache({ settings: found }, workspace)];
  workspace.sandbox.allow({ read: read.flatMap((folder) => folder || []) });
  const env = {
    ...found,
    GOCACHE: branchCache({ settings: found }, workspace),
    ...workspace.env,
    // Go finds the same file by itself, at whatever path the sandbox shows the checkout.
    GOWORK: GOWORK === 'off' ? GOWORK : '',
    PATH: [bin, workspace.env['PATH']].join(path.delimiter),
  };
  // With an empty `HOME`, each command would start a telemetry process.
  return {
    go: path.join(bin, 'go'),
    settings: found,
    env: { ...env, GOTOOLCHAIN: 'local', GOPROXY: 'off', GO_TELEMETRY_CHILD: '2' },
  };
}

/** The go.work that uses this module, or `off`. */
async function workFile({ dir }: Project, { tree }: Workspace): Promise<string> {
  const file = foldersOf(path.posix.join(dir, 'go.mod'))
    .map((folder) => path.posix.join(folder, 'go.work'))
    .find((one) => tree.has(one));
  if (file === undefined) return 'off';
  const words = ((await tree.text(file)) ?? '')
    .replaceAll(/\/\/.*|.*=>.*/g, '')
    .split(/[\s()"]+/)
    .filter(Boolean);
  return words.some((word) => path.posix.relative(path.posix.join(path.posix.dirname(file), word), dir) === '')
    ? file
    : 'off';
}

async function goEnv(
  project: Project,
  names: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  let json = '';
  const onOutput = (text: string, stream: string): unknown => stream === 'stdout' && (json += text);
  const { code, missing, output } = await run(['go', 'env', '-json', ...names], {
    sandbox: UNCONFINED,
    cwd,
    env,
    onOutput,
    timeoutSeconds: 600,
  });
  if (missing) throw runnerMissing(project, 'Install Go 1.17 or later, and put `go` on PATH.');
  if (code !== 0) throw moduleError(project, output);
  return JSON.parse(json) as Record<string, string>;
}

/** Go runs none of a module's code for this, and sends the user's credentials only to the hosts that they are for. */
async function download(project: Project, cwd: string, env: NodeJS.ProcessEnv, { timeouts }: Host): Promise<void> {
  const exit = await run(['go', 'mod', 'download'], {
    sandbox: UNCONFINED,
    cwd,
    env,
    timeoutSeconds: timeouts.install,
  });
  requireSuccess(
    exit,
    `Downloading the modules of ${describeProject(project)}`,
    'Check out that commit, run `go mod download`, and mend what it reports.',
  );
}

export function moduleError(project: Project, output: string): TddError {
  return new TddError(
    `${describeProject(project)} cannot load the module.`,
    'Check out that commit, run `go vet ./...`, and mend what it reports: often `go mod tidy`, or a later Go.',
    output,
  );
}
