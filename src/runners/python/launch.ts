import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import type { Workspace } from '../types.ts';
import { type Environment, environmentFor } from './environment.ts';
import { homeOf } from './install/plan.ts';
import { importRoots, packageFolders } from './project/layout.ts';
import { nameIn, packagesIn, versionFromGit } from './project/packages.ts';
import { absentModule, standInsFor, versionModules } from './stand-ins.ts';
import type { PythonProject } from './types.ts';

const SERVICE_CLIENT =
  /\b(?:psycopg2?|asyncpg|pg8000|mysql\w*|pymysql|aiomysql|mariadb|pyodbc|oracledb|pymongo|motor|redis|elasticsearch|pika|pytest-docker)\b/;

/** A project's own command may set these to folders that exist only under tox or in its CI. */
const OF_THE_CHECKOUT = ['HOME', 'TMPDIR', 'PATH'];

/** How Python is started for a tree. A server serves every tree for which this is the same. */
export interface Launch {
  readonly python: string;
  /** What a sandbox must show for it to run. */
  readonly folders: readonly string[];
  readonly pytestVersion: string | undefined;
  readonly env: Record<string, string>;
  /** The absolute folders that the project's imports start from. */
  readonly paths: readonly string[];
  /** The installed packages that the project's own modules stand in for. */
  readonly names: readonly string[];
  /** The top-level modules of the repository's own packages, where those are installed as copies. */
  readonly copies: readonly string[];
  /** See `Environment.inputs`. */
  readonly inputs: readonly string[];
  /** Its tests are likely to share a database or the like. xdist would give each worker its own, but it is off. */
  readonly usesService: boolean;
  /** See `standInsFor` and `absentModule`. */
  readonly standIns: Readonly<Record<string, string>>;
  /** See `versionModules`. These belong in the checkout. */
  readonly generated: Readonly<Record<string, string>>;
}

export async function launchFor(project: PythonProject, workspace: Workspace): Promise<Launch> {
  const { tree, root } = workspace;
  const home = await homeOf(tree, project.dir);
  const folders = unique([...packageFolders(tree, project.dir), ...home.folders]);
  const declared = await packagesIn(tree, folders);
  const tagged = await versionFromGit(declared, workspace);
  const own = declared.map((one) => (one.hasTaggedVersion && tagged ? { ...one, version: tagged } : one));
  const ownNames = own.map(({ name }) => name);
  const environment = await environmentFor(project, ownNames, workspace);
  const { interpreter, inputs } = environment;
  const { packages: installed } = interpreter;

  // A package that was installed from a folder of the repository is imported from the checkout instead.
  const local = Object.entries(installed).filter(
    ([name, { origin }]) => ownNames.includes(name) || inRepository(environment, origin).length > 0,
  );
  const localFolders = local.flatMap(([, { origin }]) => inRepository(environment, origin));
  const roots = unique([
    ...importRoots(tree, unique([...folders, ...localFolders])),
    ...[...own, ...(await packagesIn(tree, localFolders))].flatMap((one) => one.sourceFolders),
    ...interpreter.linked.flatMap((folder) => inRepository(environment, folder)),
  ]);
  const commandEnv = Object.entries(project.settings.env ?? {}).filter(([name]) => !OF_THE_CHECKOUT.includes(name));
  const env = { ...workspace.env, ...Object.fromEntries(commandEnv) };
  const given = env['PYTHONPATH']?.split(path.delimiter).map((folder) => path.resolve(root, project.dir, folder)) ?? [];
  const modules = roots.flatMap((folder) => tree.list(folder)).map((name) => name.replace(/\.py$/, ''));
  const copies = local.flatMap(([, one]) => one.modules ?? []);
  const absent = copies.filter((name) => /^\w+$/.test(name) && !modules.includes(name));
  // A test may compare the module's version with the metadata's.
  const generated = own.flatMap((one) =>
    versionModules({ ...one, version: installed[one.name]?.version ?? one.version }),
  );
  return {
    python: interpreter.python,
    folders: [...interpreter.folders, ...environment.neighbours],
    pytestVersion: installed['pytest']?.version,
    env: {
      ...env,
      PATH: [path.dirname(interpreter.python), env['PATH']].join(path.delimiter),
      ...(interpreter.isVirtual && { VIRTUAL_ENV: interpreter.prefix }),
      PYTHONPATH: '',
      PYTHONUSERBASE: interpreter.userBase,
      PYTHONDONTWRITEBYTECODE: '1',
    },
    paths: unique([...given, ...roots.map((folder) => path.resolve(root, folder))]),
    names: unique(modules.filter((name) => Object.hasOwn(installed, nameIn(name.replace(/^_/, ''))))).sort(),
    copies,
    inputs,
    usesService: await namesServiceClient(tree, [...inputs, path.posix.join(home.dir, 'pyproject.toml')]),
    standIns: Object.fromEntries([
      ...own.flatMap((one) => standInsFor(one, one.name in installed)),
      ...absent.map(absentModule),
    ]),
    generated: Object.fromEntries(generated),
  };
}

/** The place in the repository that an install recorded as this absolute folder, if there is one. */
function inRepository({ source, interpreter }: Environment, folder: string | undefined): string[] {
  if (folder === undefined || !isWithin(source, folder)) return [];
  const isInEnvironment = isWithin(source, interpreter.prefix) && isWithin(interpreter.prefix, folder);
  return isInEnvironment ? [] : [path.relative(source, folder) || '.'];
}

/** A lockfile also lists the extras that nobody installs, so only what the project declares is read. */
async function namesServiceClient(tree: Tree, files: readonly string[]): Promise<boolean> {
  const declarations = files.filter((file) => !/\.(?:lock|whl|zip|gz)$/.test(file));
  const texts = await Promise.all(declarations.map((file) => tree.text(file)));
  return SERVICE_CLIENT.test(texts.join('\n'));
}
