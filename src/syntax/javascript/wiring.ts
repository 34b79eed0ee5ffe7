import type { SyntaxNode } from '../kit/node.ts';
import type { Binding } from '../kit/scopes.ts';
import type { Declaration, Tokens } from '../types.ts';
import { importedBindings, originOf, sourceOf } from './imports.ts';
import { stringValue } from './literals.ts';
import { isInlineTest, type Script } from './script.ts';
import { dottedName, keyOf } from './shapes.ts';

export function wiring(node: SyntaxNode, name: string, tokens: Tokens, exported: boolean): Declaration {
  return { name, kind: 'wiring', tokens, exported, stub: undefined, line: node.line, span: node.span };
}

/** One declaration for each name that an `import` or a `require` binds, and that the file's own code needs. */
export function importWiring(script: Script, node: SyntaxNode): Declaration[] {
  return importedBindings(script, node)
    .filter((binding) => isNeeded(script, binding))
    .map((binding) => {
      const { from = '', keys = [] } = originOf(binding) ?? {};
      const whole = binding.name.parent?.type === 'namespace_import' ? '*' : 'default';
      const name = binding.name.text;
      return wiring(
        node,
        name,
        ['import', ...(keys.length > 0 ? keys : [whole]), 'as', name, 'from', JSON.stringify(from)],
        false,
      );
    });
}

/** One declaration for each name in `export { … }` or `export * from`. */
export function exportWiring(script: Script, statement: SyntaxNode): Declaration[] {
  const source = sourceOf(statement);
  const from = source === undefined ? [] : ['from', JSON.stringify(source)];
  const clause = statement.childOfType('export_clause');
  if (!clause) {
    const name = statement.childOfType('namespace_export')?.parts[0]?.text ?? '*';
    return [wiring(statement, name, ['export', '*', 'as', name, ...from], true)];
  }
  return clause.parts.flatMap((specifier) => {
    const [local, alias] = [specifier.child('name'), specifier.child('alias')];
    if (!local || (source === undefined && isType(script, local))) return [];
    const name = stringValue(alias) ?? alias?.text ?? keyOf(specifier);
    return [wiring(statement, name, ['export', keyOf(specifier), 'as', name, ...from], true)];
  });
}

/** In TypeScript, a name that is exported and bound to no value. */
export function isType(script: Script, name: SyntaxNode): boolean {
  return script.isTypeScript && !script.bindings.has(name);
}

/** The name that an assignment to `target` exports, in CommonJS. */
export function commonExport(target: SyntaxNode | undefined): string | undefined {
  const path = dottedName(target);
  return path === 'module.exports' ? 'default' : /^(?:module\.)?exports\.([^.]+)$/.exec(path)?.[1];
}

/** TypeScript drops an import that only types use. */
function isNeeded(script: Script, { references, declaration }: Binding): boolean {
  if (references.length > 0) return references.some((name) => !isInlineTest(script, name));
  return !script.isTypeScript || declaration.type !== 'import_statement';
}
