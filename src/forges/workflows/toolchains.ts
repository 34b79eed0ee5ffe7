import { stringify } from 'yaml';
import type { Tree } from '../../git/tree.ts';
import { pinnedVersion } from './versions.ts';

/** How each forge provides one thing that the project's tests need. */
export interface Setup {
  /** Steps of a GitHub job, as YAML. */
  readonly steps: readonly string[];
  /** For GitLab: a Debian image that has it, and the packages that stand in where the job has another image. */
  readonly image?: string;
  readonly packages?: readonly string[];
  /** For GitLab: shell lines to run once the packages are there. */
  readonly commands?: readonly string[];
}

interface Toolchain {
  /** The name of a file that calls for it. */
  readonly sign: RegExp;
  setup(tree: Tree, file: string): Promise<Setup> | Setup;
}

/** Sample projects among a project's tests and documents say nothing of its own needs. */
const SAMPLE = /(^|\/)(fixtures?|__fixtures__|testdata|examples?|samples?|docs?|vendor|node_modules|tests?)\//;

const uses = (action: string, inputs?: object): string => stringify([{ uses: action, with: inputs }]).trimEnd();
const run = (command: string): string => `- run: ${command}`;
const textOf = async (tree: Tree, file: string): Promise<string> => (await tree.text(file)) ?? '';

const pythonTool = (name: string): Setup => ({
  steps: [run(`pipx install ${name}`)],
  packages: ['pipx'],
  commands: [`PIPX_HOME=/opt/pipx PIPX_BIN_DIR=/usr/local/bin pipx install ${name}`],
});

const TOOLCHAINS: Toolchain[] = [
  {
    sign: /^bun\.lockb?$/,
    async setup(tree) {
      const version = (await pinnedVersion(tree, 'bun')) ?? 'latest';
      const steps = [uses('oven-sh/setup-bun@v2', { 'bun-version': version, 'no-cache': true })];
      return { steps, commands: [`npm install --global bun@${version}`] };
    },
  },
  {
    sign: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|tox\.ini|pytest\.ini|manage\.py|\.python-version)$/,
    async setup(tree, file) {
      // With no upper limit, the latest will do. With one, the lowest is known to be allowed.
      const required = /^(?:requires-)?python\s*=\s*["'](.*)["']/m.exec(await textOf(tree, file))?.[1] ?? '';
      const lowest = /<|~|==/.test(required) ? /(?:>=|==|~=?)\s*(3\.\d+)/.exec(required)?.[1] : undefined;
      const version = (await pinnedVersion(tree, 'python')) ?? lowest ?? '3';
      const inputs = tree.has('.python-version')
        ? { 'python-version-file': '.python-version' }
        : { 'python-version': version };
      const steps = [uses('actions/setup-python@v6', inputs)];
      return { steps, image: `python:${version}`, packages: ['python3-venv'] };
    },
  },
  { sign: /^uv\.lock$/, setup: () => pythonTool('uv') },
  { sign: /^poetry\.lock$/, setup: () => pythonTool('poetry') },
  { sign: /^pdm\.lock$/, setup: () => pythonTool('pdm') },
  { sign: /^Pipfile$/, setup: () => pythonTool('pipenv') },
  {
    sign: /^go\.mod$/,
    setup: (_, file) => ({
      steps: [uses('actions/setup-go@v6', { 'go-version-file': file, cache: false })],
      // Go builds the modules of any earlier version.
      image: 'golang:1',
      packages: ['golang-go'],
    }),
  },
  {
    sign: /^(pom\.xml|build\.gradle(\.kts)?)$/,
    async setup(tree, file) {
      const declared =
        /(?:compiler\.(?:release|source)>|<release>|java\.version>|LanguageVersion\.of\(|jvmToolchain\(|VERSION_)(?:1[._])?(\d+)/;
      const pinned = (await pinnedVersion(tree, 'java'))?.replace(/^1\./, '').split('.')[0];
      const asked = Number(pinned ?? declared.exec(await textOf(tree, file))?.[1] ?? 21);
      // A target of 8 or 11 is no JDK: build tools need 17, which still compiles for both.
      const version = String(pinned ? asked : Math.max(asked, 17));
      const isMaven = file.endsWith('.xml');
      return {
        steps: [uses('actions/setup-java@v5', { distribution: 'temurin', 'java-version': version })],
        image: isMaven ? `maven:3-eclipse-temurin-${version}` : `gradle:jdk${version}`,
        packages: ['default-jdk-headless', ...(isMaven ? ['maven'] : [])],
      };
    },
  },
  {
    sign: /^Cargo\.toml$/,
    setup(tree) {
      const isPinned = tree.has('rust-toolchain.toml') || tree.has('rust-toolchain');
      const commands = isPinned ? ['rustup toolchain install'] : [];
      return { steps: commands.map(run), image: 'rust:1', packages: [isPinned ? 'rustup' : 'cargo'], commands };
    },
  },
  {
    sign: /^Gemfile$/,
    async setup(tree) {
      const version = (await pinnedVersion(tree, 'ruby')) ?? '3';
      const steps = [uses('ruby/setup-ruby@v1', { 'ruby-version': version })];
      return { steps, image: `ruby:${version}`, packages: ['ruby-full', 'bundler'] };
    },
  },
  {
    sign: /^composer\.json$/,
    async setup(tree) {
      const version = (await pinnedVersion(tree, 'php'))?.split('.', 2).join('.') ?? 'latest';
      const steps = [uses('shivammathur/setup-php@v2', { 'php-version': version })];
      return { steps, packages: ['php-cli', 'php-xml', 'php-mbstring', 'composer'] };
    },
  },
  {
    sign: /^mix\.exs$/,
    async setup(tree) {
      const [elixir, otp] = await Promise.all([pinnedVersion(tree, 'elixir'), pinnedVersion(tree, 'erlang')]);
      const versions = { 'elixir-version': elixir ?? '1.18', 'otp-version': otp ?? '27' };
      const image = `elixir:${versions['elixir-version']}`;
      return { steps: [uses('erlef/setup-beam@v1', versions)], image, packages: ['elixir'] };
    },
  },
  { sign: /^CMakeLists\.txt$/, setup: () => ({ steps: [], packages: ['cmake', 'build-essential'] }) },
];

/** What the project's tests need beside Node and npm. */
export async function setupsFor(tree: Tree): Promise<Setup[]> {
  const setups = TOOLCHAINS.flatMap(({ sign, setup }) => {
    const files = tree.find(sign).filter((file) => !SAMPLE.test(file));
    const [file] = files.toSorted((a, b) => rankOf(a) - rankOf(b));
    return file === undefined ? [] : [setup(tree, file)];
  });
  return [...(await packageManagerFor(tree)), ...(await Promise.all(setups))];
}

/** The file nearest to the root speaks for the project, and for Python that is its manifest. */
function rankOf(file: string): number {
  return file.split('/').length - (file.endsWith('pyproject.toml') ? 0.5 : 0);
}

const LOCKFILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock' };

/** Corepack gives the version that package.json names. Node 25 and later do not bring it along. */
async function packageManagerFor(tree: Tree): Promise<Setup[]> {
  const named = /"packageManager"\s*:\s*"(pnpm|yarn)@/.test(await textOf(tree, 'package.json'));
  const locked = Object.entries(LOCKFILES).find(([, lockfile]) => tree.has(lockfile))?.[0];
  if (!named && !locked) return [];
  const command = `npm install --global --force ${named ? 'corepack && corepack enable && corepack install' : locked}`;
  return [{ steps: [run(command)], commands: [command] }];
}

export async function usesLfs(tree: Tree): Promise<boolean> {
  const texts = await Promise.all(tree.find(/^\.gitattributes$/).map((file) => textOf(tree, file)));
  return texts.some((text) => text.includes('filter=lfs'));
}
