import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { inherited } from '../../compiled/settings.ts';
import { readToml, tableAt } from '../project/toml.ts';
import { hostsIn } from './lockfile.ts';

// An installer runs the build scripts of packages, which can read all that it can. So it gets the user's settings for
// indexes, the sign-ins that those need, and nothing else of theirs.

const INDEXES =
  /^(?:PIP|UV)_(?:(?:EXTRA_)?INDEX_URL|(?:DEFAULT_|NO_)?INDEX|FIND_LINKS|CONSTRAINT)$|^PIPENV_PYPI_MIRROR$/;
const SIGN_INS = /^(?:UV_INDEX_\w+|POETRY_(?:HTTP_BASIC|CERTIFICATES|REPOSITORIES)_(?!PYPI_)\w+|PDM_PYPI_\w+)$/;
const NETWORK =
  /^(?:(?:https?|all|no)_proxy|(?:REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO|(?:CONDA|MAMBA)_SSL_VERIFY|PIP_(?:CONFIG_FILE|CERT|CLIENT_CERT|PROXY|TRUSTED_HOST|RETRIES|(?:DEFAULT_)?TIMEOUT)|UV_(?:CONFIG_FILE|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|OFFLINE|HTTP_TIMEOUT))$/i;
export const COMPILERS = /^(?:CC|CXX|(?:C|CXX|CPP|LD|ARCH)FLAGS|PKG_CONFIG_PATH|MACOSX_DEPLOYMENT_TARGET)$/;

const HOME_FILES = ['.pip/pip.conf', '.condarc', '.mambarc'];
const CONFIG_FILES = ['pip/pip.conf', 'uv/uv.toml', 'pypoetry/config.toml', 'pdm/config.toml'];
const MACOS_CONFIG = 'Library/Application Support';
const POETRY_SIGN_INS = 'pypoetry/auth.toml';

/** Where the plans of a tree and of the base download from. */
export interface Hosts {
  readonly wanted: readonly string[];
  readonly ofBase: readonly string[];
}

export interface UserSettings {
  readonly variables: Record<string, string>;
  /** By their path in the installer's home folder. */
  readonly files: Record<string, string>;
}

export function userSettings({ wanted, ofBase }: Hosts): UserSettings {
  const variables: Record<string, string> = Object.assign({}, ...[INDEXES, NETWORK, COMPILERS].map(inherited));
  const files = { ...filesIn('.', os.homedir(), HOME_FILES), ...configFiles(CONFIG_FILES) };
  const trusted = [...ofBase, ...hostsIn([Object.values(inherited(INDEXES)), Object.values(files)])];
  // A sign-in goes by the name of its index, and a branch could give that name to a server of its own.
  if (trusted.length === 0 || wanted.some((host) => !trusted.includes(host))) return { variables, files };

  for (const [name, text] of Object.entries(configFiles([POETRY_SIGN_INS]))) files[name] = withoutPublishing(text);
  for (const [name, text] of Object.entries(filesIn('.', os.homedir(), ['.netrc'])))
    files[name] = onlyFor(trusted, text);
  return { variables: { ...variables, ...inherited(SIGN_INS) }, files };
}

/** The user's choice of indexes, less any password: a token that is renewed should not cause a new install. */
export function chosenIndexes(): string[] {
  const settings = Object.entries(inherited(INDEXES)).map(([name, value]) => `${name}=${value}`);
  return settings.map((setting) => setting.replaceAll(/\/\/[^/@]*@/g, '//')).sort();
}

function configFiles(names: readonly string[]): Record<string, string> {
  const home = os.homedir();
  return {
    ...filesIn('.config', process.env['XDG_CONFIG_HOME'] ?? path.join(home, '.config'), names),
    ...filesIn(MACOS_CONFIG, path.join(home, MACOS_CONFIG), names),
  };
}

function filesIn(inHome: string, folder: string, names: readonly string[]): Record<string, string> {
  const present = names.filter((name) => fs.existsSync(path.join(folder, name)));
  const read = (name: string): string => fs.readFileSync(path.join(folder, name), 'utf8');
  return Object.fromEntries(present.map((name) => [path.join(inHome, name), read(name)]));
}

/** The entries of a `.netrc` for these servers. */
function onlyFor(hosts: readonly string[], netrc: string): string {
  const entries = netrc.split(/(?<=^|\s)(?=(?:machine|default)\s)/);
  return entries.filter((entry) => hosts.includes(/^machine\s+(\S+)/.exec(entry)?.[1] ?? '')).join('\n');
}

/** Poetry keeps the tokens for publishing in the same file as the passwords for private indexes. */
function withoutPublishing(text: string): string {
  const auth = readToml(text) ?? {};
  const indexes = Object.entries(tableAt(auth, 'http-basic')).filter(([name]) => name !== 'pypi');
  return stringify({ 'http-basic': Object.fromEntries(indexes), certificates: tableAt(auth, 'certificates') });
}
