import { ANY, literally, withPlaceholders } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { spell } from '../kit/walk.ts';
import { initialValue } from './bindings.ts';
import { stringValue, templateParts, unescape } from './literals.ts';
import type { Script } from './script.ts';
import { keyOf, operatorOf } from './shapes.ts';
import type { TestCall } from './test-calls.ts';

export interface Title {
  readonly text: string;
  /** A regular expression for what the runner reports. */
  readonly pattern: string;
  /** The runner reports `text`, once. */
  readonly fixed: boolean;
}

/** What a table fills in: `%s`, `%#`, `%%`, `$name.key` and `$0`. */
const PLACEHOLDER = /%[sdifjoOpc#$%]|\$[#\p{ID_Continue}]+(?:\.\p{ID_Continue}+)*/u;

export function titleOf(script: Script, { title, body, table }: TestCall): Title {
  const patternOf = (text: string): string => (table ? withPlaceholders(text, PLACEHOLDER) : literally(text));
  // Without a title, node:test uses the name of the function.
  const text = title ? stringValue(title) : (body && keyOf(body)) || '<anonymous>';
  if (text !== undefined || !title) return { text: text ?? '', pattern: patternOf(text ?? ''), fixed: !table };
  const pattern = spell([title], (node) => {
    const value = stringValue(constantOf(script, node) ?? node);
    if (value !== undefined) return [patternOf(value)];
    if (node.type === 'template_string')
      return templateParts(node).map((part) => (typeof part === 'string' ? patternOf(unescape(part)) : part));
    return node.type === 'template_substitution' || (node.type === 'binary_expression' && operatorOf(node) === '+')
      ? node.parts
      : [ANY];
  });
  return { text: title.text, pattern: pattern.join(''), fixed: false };
}

function constantOf(script: Script, node: SyntaxNode): SyntaxNode | undefined {
  const binding = script.bindings.get(node);
  return binding?.name.field === 'name' ? initialValue(binding) : undefined;
}
