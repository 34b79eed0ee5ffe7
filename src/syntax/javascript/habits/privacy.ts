import type { Node } from 'web-tree-sitter';
import type { Sign } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';
import { stringValue } from '../literals.ts';
import type { Script } from '../script.ts';
import { argumentsOf, keyOf, receiverOf } from '../shapes.ts';
import { signAt } from './sign.ts';

/** Private by convention. A database's `_id` and names such as `__proto__` are not. */
const UNDERSCORED = /^_(?!id$)_?[a-z][a-z\d]*$/i;

/** Calls that take the name of a member as their second argument. */
const SPIES = /\.(?:spyOn|stub|spy|method)$|^Reflect\.[gs]et$/;

/** The private members that a file declares, and those of others that it may reach. */
export function privacySigns(script: Script, parsed: Node): Sign[] {
  const found = script.nodes.flatMap((node) => {
    const declared = declaredBy(node);
    if (declared !== undefined && UNDERSCORED.test(declared)) return signAt(node, 'hidden', declared);
    if (node.type === 'string' && ['__get__', '__set__'].includes(receiverOf(node)) && node.parent?.parts[0] === node) {
      return signAt(node, 'private', stringValue(node) ?? '');
    }
    const reached = reachedBy(node);
    return reached ? signAt(node, 'forced', reached) : [];
  });
  return script.isTypeScript ? [...found, ...modified(parsed)] : found;
}

function declaredBy(node: SyntaxNode): string | undefined {
  if (node.type === 'method_definition' || node.type === 'field_definition') return keyOf(node);
  if (node.type === 'function_declaration') return node.child('name')?.text;
  const target = node.type === 'assignment_expression' ? node.child('left') : undefined;
  const isOwn = /^(?:this|(?:module\.)?exports|\w+\.prototype)$/.test(target?.child('object')?.text ?? '');
  return isOwn ? target?.child('property')?.text : undefined;
}

/** A name with an underscore, or one that is reached in a way that the type checker does not see. */
function reachedBy(node: SyntaxNode): string | undefined {
  const object = node.child('object');
  if (object?.type === 'this') return undefined;
  if (node.type === 'subscript_expression') return stringValue(node.child('index'));
  const isSpy = node.is('call_expression') && SPIES.test(node.textOf('function').slice(-12));
  if (isSpy) return stringValue(argumentsOf(node)[1]);
  const name = node.type === 'member_expression' ? node.child('property')?.text : undefined;
  const isCast = object?.outer !== undefined && /\bas\b|^\(</.test(node.source.text.slice(...object.outer));
  return name !== undefined && (isCast || UNDERSCORED.test(name)) ? name : undefined;
}

/** Types are erased from a script, so `private` is read from the parser's own tree. */
function modified(parsed: Node): Sign[] {
  return parsed.descendantsOfType('accessibility_modifier').flatMap((modifier) => {
    const name = modifier.parent?.childForFieldName('name') ?? modifier.parent?.childForFieldName('pattern');
    if (!name || modifier.text === 'public') return [];
    return {
      kind: 'hidden',
      name: name.text,
      line: name.startPosition.row + 1,
      span: [name.startIndex, name.endIndex],
    };
  });
}
