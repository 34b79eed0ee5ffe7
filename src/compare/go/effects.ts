import path from 'node:path';
import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import { bodyOf } from './structure.ts';

// Go cannot be kept from I/O while it runs. So each function that names anything not known to be harmless is barred.

const HARMLESS_PACKAGES =
  /^(?:bufio|bytes|cmp|container|context|crypto|encoding|errors|fmt|hash|html|iter|log|maps|math|reflect|regexp|slices|sort|strconv|strings|sync|time|unicode|golang\.org\/x\/text)(?:\/|$)|^(?:io|path|path\/filepath|net\/url|net\/netip|net\/mail)$/;
/** The members of those packages that end the process, wait, or read the disk or the clock. */
const HARMFUL_MEMBERS =
  /^(?:log\.Fatal\w*|time\.(?:Now|Since|Until|Sleep|After\w*|Tick|NewTi\w+)|filepath\.(?:Walk\w*|Glob|Abs|EvalSymlinks)|fmt\.Scan\w*|syslog\.\w+|tls\.\w+|template\.Parse(?:Files|Glob))$/;
const HARMLESS_MEMBERS =
  /^(?:http\.Status\w+|ioutil\.(?:ReadAll|NopCloser|Discard)|os\.(?:Err\w+|PathSeparator|Stderr|Stdout)|net\.(?:Parse\w+|IP\w*|\w+HostPort))$/;

/** The bodies of the functions that may reach outside the process. `files` are all those of the module that take part. */
export function bodiesWithEffects(files: readonly SyntaxNode[], module: string): Set<SyntaxNode> {
  const harmful = new Set(files.flatMap((file) => harmfulNodes(file, module)));
  const holdsHarm = (node: SyntaxNode): boolean => descendants(node).some((one) => harmful.has(one));
  // A variable of a package may hold a connection, or a function such as `os.Remove`.
  const handles = new Set(
    files
      .flatMap((file) => file.parts.filter(({ type }) => type === 'var_declaration'))
      .flatMap((declaration) => descendants(declaration).filter(({ type }) => type === 'var_spec'))
      .filter(holdsHarm)
      .flatMap((spec) => spec.children.filter(({ field }) => field === 'name').map(({ text }) => text)),
  );
  const usesHandle = (node: SyntaxNode): boolean =>
    descendants(node).some(({ type, text }) => type.endsWith('identifier') && handles.has(text));
  const functions = files.flatMap((file) => file.parts);
  return new Set(functions.filter((one) => holdsHarm(one) || usesHandle(one)).flatMap((one) => bodyOf(one) ?? []));
}

function harmfulNodes(file: SyntaxNode, module: string): SyntaxNode[] {
  const nodes = descendants(file);
  const uses = nodes.filter(({ type }) => type === 'selector_expression' || type === 'qualified_type');
  const qualifierOf = (use: SyntaxNode): string => use.parts[0]?.text ?? '';
  const foreign = nodes
    .filter(({ type }) => type === 'import_spec')
    .map((spec) => ({ from: spec.child('path')?.text.slice(1, -1) ?? '', alias: spec.child('name')?.text }))
    .filter(({ from, alias }) => alias !== '_' && !HARMLESS_PACKAGES.test(from) && !`${from}/`.startsWith(`${module}/`))
    .map(({ from, alias }) => alias ?? path.posix.basename(from.replace(/[./]v\d+$/, '')));
  // The package is used under a name that its path does not show, so any code here may use it.
  if (foreign.some((name) => !uses.some((use) => qualifierOf(use) === name))) return nodes;
  return uses.filter((use) =>
    foreign.includes(qualifierOf(use)) ? !HARMLESS_MEMBERS.test(use.text) : HARMFUL_MEMBERS.test(use.text),
  );
}
