import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { type Json, objectIn, stringsIn } from '../../../system/json.ts';
import { shellLine } from '../../../system/text.ts';
import { listIn, tableAt, textsIn, tomlAt, valueAt } from './toml.ts';

/** The tox environment that runs the tests. Many projects have no other record of what their tests need. */
export interface ToxEnvironment {
  /** The lines of a requirements file, which is how tox hands them to pip. */
  readonly deps: readonly string[];
  readonly extras: readonly string[];
  /** Those that only other rows of its matrix install. Tests often skip themselves for want of one. */
  readonly otherExtras: readonly string[];
  readonly groups: readonly string[];
  readonly commands: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** The lines of each key, by section. */
type Ini = Map<string, Map<string, string[]>>;

const TEST_ENVIRONMENTS = ['test', 'tests', 'unit', 'py'];
/** These test against something other than a current release. */
const UNUSUAL = /main|master|dev|latest|nightly|trunk|min|lowest|oldest|pypy/;
/** `py311,dj{42,52}: requests` applies only to the environments with those factors in their names. */
const CONDITIONAL = /^([\w{}.,! -]+):\s+(.*)$/;

/** `release` is Python's, as in `3.12.1`. It chooses among the environments of a matrix. */
export async function toxEnvironment(tree: Tree, dir: string, release = ''): Promise<ToxEnvironment | undefined> {
  const pyproject = await tomlAt(tree, dir, 'pyproject.toml');
  const texts = await Promise.all(['tox.ini', 'setup.cfg'].map((name) => tree.text(posix.join(dir, name))));
  const ini = [...texts, ...textsIn(valueAt(pyproject, 'tool.tox.legacy_tox_ini'))].find((text) =>
    text?.includes('[testenv'),
  );
  if (ini !== undefined) return withOwnExtras(fromIni(parseIni(ini), release));
  const config = { ...tableAt(pyproject, 'tool.tox'), ...(await tomlAt(tree, dir, 'tox.toml')) };
  return 'env_run_base' in config || 'env' in config ? withOwnExtras(fromToml(config)) : undefined;
}

/** A dependency such as `.[yaml]` is the project itself, with extras. */
function withOwnExtras(tox: ToxEnvironment): ToxEnvironment {
  const named = tox.deps.flatMap((line) => /^(?:-e\s*)?\.\/?\[(.*)\]$/.exec(line)?.[1]?.match(/[\w.-]+/g) ?? []);
  return { ...tox, extras: [...tox.extras, ...named] };
}

function fromToml(config: Json): ToxEnvironment {
  const named = TEST_ENVIRONMENTS.map((name) => valueAt(config, `env.${name}`)).find(Boolean);
  const table = { ...tableAt(config, 'env_run_base'), ...objectIn(named) };
  const lines = (key: string): string[] => textsIn(table[key]).flatMap(substitute);
  const settings = [...stringsIn(table['set_env'])].map(([name, value]) => `${name}=${value}`);
  return {
    deps: lines('deps'),
    extras: lines('extras'),
    otherExtras: [],
    groups: lines('dependency_groups'),
    commands: listIn(table['commands']).map((words) => shellLine(textsIn(words).flatMap(substitute))),
    env: variablesIn(settings.flatMap(substitute)),
  };
}

function fromIni(ini: Ini, release: string): ToxEnvironment {
  const named = TEST_ENVIRONMENTS.map((name) => ini.get(`testenv:${name}`)).find(Boolean);
  const section = new Map([...(ini.get('testenv') ?? []), ...(named ?? [])]);
  const factors = factorsFor(ini, release);
  const lines = (...spellings: string[]): string[] =>
    spellings
      .flatMap((key) => section.get(key) ?? [])
      .flatMap((line) => withReferences(line, ini))
      .flatMap((line) => forFactors(line, factors))
      .flatMap(substitute);
  const names = (key: string): string[] => lines(key).flatMap((line) => line.split(/\s*,\s*/));
  return {
    deps: lines('deps'),
    extras: names('extras'),
    otherExtras: (section.get('extras') ?? []).flatMap((line) => CONDITIONAL.exec(line)?.[2]?.split(/\s*,\s*/) ?? []),
    groups: names('dependency_groups'),
    commands: lines('commands'),
    env: variablesIn(lines('setenv', 'set_env')),
  };
}

function parseIni(text: string): Ini {
  const ini: Ini = new Map();
  let section = new Map<string, string[]>();
  let value: string[] = [];
  for (const raw of text.replaceAll(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const line = raw.replace(/(?:^|\s)#.*|^\s*;.*/, '').trimEnd();
    const header = /^\s*\[(.+)\]$/.exec(line)?.[1];
    const [, key, first = ''] = /^([\w-]+)\s*[=:]\s*(.*)$/.exec(line) ?? [];
    if (header !== undefined) ini.set(header, (section = new Map()));
    else if (key !== undefined) section.set(key, (value = first === '' ? [] : [first]));
    else if (line !== '') value.push(line.trim());
  }
  return ini;
}

/** The parts of the name of the last usual environment for this Python: `py312` and `dj52` for `py312-dj52`. */
function factorsFor(ini: Ini, release: string): Set<string> {
  const core = ini.get('tox') ?? ini.get('tox:tox');
  const list = (core?.get('envlist') ?? core?.get('env_list') ?? []).join(',');
  const [major = '', minor = ''] = release.split('.');
  const python = [`py${major}${minor}`, `py${major}.${minor}`, `${major}.${minor}`];
  const environments = namesIn(list)
    .filter((name) => !UNUSUAL.test(name))
    .map((name) => name.split('-'));
  const isPython = (factor: string): boolean => /^(?:py[\d.]*|\d\.\d+)$/.test(factor);
  const chosen =
    environments.findLast((factors) => factors.some((factor) => python.includes(factor))) ??
    environments.find((factors) => factors.some(isPython)) ??
    environments[0];
  return new Set([...python, ...(chosen ?? []).filter((factor) => !isPython(factor))]);
}

/** `py{311,312}-a, b` holds `py311-a`, `py312-a` and `b`. */
function namesIn(list: string): string[] {
  const items = list.replaceAll(/\s/g, '').match(/(?:\{[^{}]*\}|[^,{}])+/g) ?? [];
  return items.flatMap((item) => {
    const [braces, inner = ''] = /\{([^{}]*)\}/.exec(item) ?? [];
    if (braces === undefined) return item;
    const choices = inner.split(',').flatMap(numbersIn);
    return choices.flatMap((choice) => namesIn(item.replace(braces, () => choice)));
  });
}

/** `9-11` is 9, 10 and 11. Any other text stands for itself. */
function numbersIn(choice: string): string[] {
  const [, first, last] = /^(\d{1,3})-(\d{1,3})$/.exec(choice) ?? [];
  if (first === undefined) return [choice];
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => String(Number(first) + step));
}

function forFactors(line: string, factors: ReadonlySet<string>): string[] {
  const [, condition, rest = ''] = CONDITIONAL.exec(line) ?? [];
  if (condition === undefined) return [line];
  const holds = (factor: string): boolean =>
    factor.startsWith('!') ? !factors.has(factor.slice(1)) : factors.has(factor);
  return namesIn(condition).some((name) => name.split('-').every(holds)) ? [rest] : [];
}

/** `{[base]deps}` stands for the lines of that key. */
function withReferences(line: string, ini: Ini, seen: readonly string[] = []): string[] {
  const [, section = '', key] = /^\{\[(.+)\](\w+)\}$/.exec(line) ?? [];
  if (key === undefined) return [line];
  if (seen.includes(line)) return [];
  return (ini.get(section)?.get(key) ?? []).flatMap((inner) => withReferences(inner, ini, [...seen, line]));
}

/** Fills in the substitutions that mean something outside tox. A line with any other is dropped. */
function substitute(line: string): string[] {
  const filled = line
    .replaceAll(/\{tox(?:inidir|_root)\}/g, '.')
    .replaceAll('{/}', '/')
    .replaceAll(/\{env_?python\}/g, 'python')
    .replaceAll(/\{env_?bin_?dir\}\//g, '')
    .replaceAll(/\{(?:posargs|env:\w+)(?::([^{}]*))?\}/g, '$1')
    .trim();
  return filled === '' || filled.includes('{') ? [] : [filled];
}

function variablesIn(lines: readonly string[]): Record<string, string> {
  const pairs = lines.map((line) => /^(\w+)\s*=\s*(.+)$/.exec(line)).filter((pair) => pair !== null);
  return Object.fromEntries(pairs.map(([, name = '', value = '']) => [name, value]));
}
