import type { SyntaxNode } from '../kit/node.ts';

const FORMATS = /^(format|format_args|e?print(ln)?|write(ln)?|panic|unreachable|todo|unimplemented)$/;
const PLACEHOLDER = /\{\{|\}\}|\{(\w*)(:[^{}]*)?\}/g;

/** The arguments of a formatting macro, with `"{name}"` spelled as `"{}", name`. Undefined for any other node. */
export function spellFormat(list: SyntaxNode): (SyntaxNode | string)[] | undefined {
  if (list.type !== 'token_tree' || !FORMATS.test(list.parent?.child('macro')?.text ?? '')) return undefined;
  const args: SyntaxNode[][] = [[]];
  for (const child of list.children.slice(1, -1)) {
    if (child.type === ',') args.push([]);
    else args.at(-1)?.push(child);
  }
  const at = args.findIndex(([first]) => first?.type === 'string_literal');
  const [template, given] = [args[at]?.[0]?.text, args.slice(at + 1).filter((one) => one.length > 0)];
  // Arguments that have numbers or names, or that give a width, are left as they are written.
  const isPlain = !/\{\d|[$*]/.test(template ?? '') && given.every(([, second]) => second?.text !== '=');
  if (template === undefined || args[at]?.length !== 1 || !isPlain) return undefined;

  const values: (SyntaxNode | string)[][] = [];
  const bare = template.replaceAll(PLACEHOLDER, (whole, name: string | undefined, style: string = '') => {
    if (name === undefined) return whole;
    values.push(name === '' ? (given.shift() ?? []) : [name]);
    return `{${style}}`;
  });
  const all = [...args.slice(0, at), [bare.replaceAll('\r\n', '\n')], ...values, ...given];
  return ['(', ...all.flatMap((one) => [...one, ',']), ')'];
}
