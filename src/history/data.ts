import { posix } from 'node:path';
import { belongsToTests, isCode, isProse } from '../model/paths.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import { mayUse } from '../replay/selection.ts';
import { literally } from '../syntax/kit/names.ts';
import { codeWhere } from '../syntax/mentions.ts';
import { isToolConfig } from './beside-the-product.ts';
import type { Edits, FileEdit } from './edits.ts';
import { manifestOf } from '../runners/manifests.ts';

const STYLE_OR_MEDIA = /\.(?:s?css|sass|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|lock)$/i;
const TEMPLATES = /(?:^|\/)(?:templates?|prompts?|emails?)\//i;

/** `edits`, with the data and templates that source reads during a test. `seen` are the outcomes on either side. */
export async function withData(edits: Edits, seen: readonly Outcomes[]): Promise<Edits> {
  const wasRead = (file: string): boolean =>
    seen.some(({ units }) => units.some(({ trace }) => trace.beyond === 'data' || mayUse(trace, file)));
  const data: string[] = [];
  for (const { path } of edits.files.filter(mayBeData)) {
    if (wasRead(path) && (await isNamedBySource(edits, path))) data.push(path);
  }
  return data.length === 0 ? edits : { ...edits, data };
}

function mayBeData({ kind, path }: FileEdit): boolean {
  const isSettings = manifestOf(path) !== undefined || /(?:^|\/)(?:\.|[jt]sconfig)/.test(path);
  const isForReaders = STYLE_OR_MEDIA.test(path) || (isProse(path) && !TEMPLATES.test(path));
  return kind === 'exempt' && !isCode(path) && !isSettings && !isForReaders;
}

/** A trace does not say who read a file. Source that reads one names it, or its folder, in a string. */
async function isNamedBySource({ before, after }: Edits, file: string): Promise<boolean> {
  const { base, name, dir } = posix.parse(file);
  const tree = after.has(file) ? after : before;
  // The name of a folder of modules stands for those modules.
  const holdsModules = tree.list(dir).some((own) => isCode(own) && !/^(?:index|__init__)\./.test(own));
  const folders = holdsModules ? [] : [posix.basename(dir)];
  const words = dir === '' ? [base] : [base, name, ...folders].filter((word) => !/^(?:src|lib|docs?)$/.test(word));
  const inString = new RegExp(`(?:['"\`/]|embed )(?:${words.map(literally).join('|')})(?:['"\`/]|$)`, 'm');
  const isSource = (other: string): boolean => !belongsToTests(other) && !isToolConfig(tree, other);
  return (await codeWhere(tree, isSource, (text) => inString.test(text))).length > 0;
}
