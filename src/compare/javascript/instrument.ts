import type { SyntaxNode } from '../../syntax/kit/node.ts';
import type { TextEdit } from '../../syntax/types.ts';
import { entryFile } from '../../system/package.ts';
import type { Instrumented, Wrap } from '../adapter.ts';
import { applyWraps, insertion } from '../wraps.ts';

type Root = Instrumented['roots'][number];

/** The file, with each root reporting its calls, and with its regions marked. */
export function recording(source: Instrumented, session: string): string {
  const wraps: Wrap[] = [];
  const edits: TextEdit[] = [];
  for (const root of source.roots) {
    const { node } = root;
    const about = JSON.stringify({ file: source.file, name: root.name, isWanted: root.isWanted });
    if (root.isWholeModule) edits.push(insertion(node.end, `;module.exports=__tdd().track(${about},module.exports);`));
    else if (node.type.endsWith('function_declaration')) edits.push(recordingFunction(root, about));
    else if (node.type.endsWith('class_declaration')) edits.push(...recordingClass(root, about));
    else wraps.push({ span: node.span, open: `__tdd().track(${about},`, close: ')' });
  }
  return withRuntime(applyWraps(source.text, [...wraps, ...source.marks], edits), session);
}

/** The function keeps its body under another name. A declaration takes its place, so that it is still hoisted. */
function recordingFunction({ name, node }: Root, about: string): TextEdit {
  const nameNode = node.child('name') as SyntaxNode;
  const keywords = node.source.text.slice(node.start, nameNode.start);
  const standIn = `function ${name}(...args){return __tdd().enter(${about},__tdd_${name},this,args,new.target)}`;
  return { span: [node.start, nameNode.end], text: `${standIn}\n${keywords}__tdd_${name}` };
}

function recordingClass({ name, node, span }: Root, about: string): TextEdit[] {
  const members = node.child('body') as SyntaxNode;
  const isConstructor = (member: SyntaxNode): boolean =>
    member.type === 'method_definition' && member.child('name')?.text === 'constructor';
  const body = members.parts.find(isConstructor)?.child('body');
  const start = `const __tddBuilt=__tdd().construct(${about},new.target===${name},arguments);`;
  const end = ';__tddBuilt(this);';
  const trackStatics = insertion(span[1], `;__tdd().trackStatics(${about},${name});`);
  if (body) return [insertion(body.start + 1, start), insertion(body.end - 1, end), trackStatics];
  const heritage = node.childOfType('class_heritage');
  const isDerived = heritage?.children.some(({ type }) => type === 'extends' || type === 'extends_clause');
  const constructor = `constructor(...args){${start}${isDerived ? 'super(...args)' : ''}${end}}`;
  return [insertion(members.start + 1, constructor), trackStatics];
}

/** The file, with its regions marked and its roots handed to the runtime once it has loaded. */
export function answering({ file, text, roots, marks }: Instrumented, session: string): string {
  const isNamed = ({ node }: Root): boolean =>
    node.type.endsWith('_declaration') || node.parent?.type === 'variable_declarator';
  const kept = roots.filter((root) => !isNamed(root) && !root.isWholeModule);
  const wraps = kept.map(({ node }, index) => ({ span: node.span, open: `(__tdd[${index}]=`, close: ')' }));
  const values = roots.map((root) => {
    const own = root.isWholeModule ? 'module.exports' : root.name;
    const value = kept.includes(root) ? `__tdd[${kept.indexOf(root)}]` : own;
    return `[${JSON.stringify(root.name)}]:${value}`;
  });
  const exposure = `\n;__tdd().expose(${JSON.stringify(file)},{${values.join()}});`;
  return withRuntime(applyWraps(text, [...wraps, ...marks]) + exposure, session);
}

/**
 * Adds the function `__tdd`, which gives the runtime. It takes no import, so that it reads alike as CommonJS and as an
 * ES module, and it evaluates the runtime in place, since Jest gives each test file its own `Object` and `Error`.
 */
export function withRuntime(text: string, session: string): string {
  const loader = `
function __tdd() {
  return __tdd.runtime || (__tdd.runtime = (() => {
    const key = Symbol.for('${session}');
    if (!globalThis[key]) {
      const builtin = (name) => globalThis.process.getBuiltinModule(name);
      const code = builtin('fs').readFileSync(${JSON.stringify(entryFile('compare-runtime.cjs'))}, 'utf8');
      const runtime = {};
      new globalThis.Function('require', 'exports', code)(builtin, runtime);
      globalThis[key] = runtime.start('${session}');
    }
    return globalThis[key];
  })());
}
`;
  const shebang = /^#!.*\n/.exec(text)?.[0] ?? '';
  return `${shebang}// @ts-nocheck\n${text.slice(shebang.length)}\n${loader}`;
}
