import type { SyntaxNode } from '../kit/node.ts';
import type { Import } from '../types.ts';
import { specsOf, stringValue } from './file.ts';

/** The package clause counts as an import of `.`: it gives a file the names of the others in its folder. */
export function readImports(root: SyntaxNode): Import[] {
  return root.parts.flatMap((statement): Import[] => {
    const place = { span: statement.span, plain: true };
    if (statement.type === 'package_clause') return [{ ...place, from: '.', names: [], line: statement.line }];
    if (statement.type !== 'import_declaration') return [];
    return specsOf(statement).map((spec) => {
      const from = stringValue(spec.child('path')) ?? '';
      return { ...place, from, names: [spec.child('name')?.text ?? packageName(from)], line: spec.line };
    });
  });
}

/** By convention: `gopkg.in/yaml.v3` is `yaml`, and `example.com/go-cart/v2` is `cart`. */
function packageName(path: string): string {
  return path.replace(/[./]v\d+$/, '').replace(/^.*\/(?:go-)?/, '');
}
