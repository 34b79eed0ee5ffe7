import { ANY, literally, type Title, withPlaceholders } from '../kit/names.ts';
import { spell } from '../kit/walk.ts';
import { constantValue } from './bindings.ts';
import { stringValue, templateParts, unescape } from './literals.ts';
import type { Script } from './script.ts';
import { keyOf, operatorOf } from './shapes.ts';
import type { TestCall } from './test-calls.ts';

export interface CallTitle extends Title {
  /** The runner reports `text`, once. */
  readonly fixed: boolean;
}

/** What a table fills in: `%s`, `%#`, `%%`, `$name.key` and `$0`. */
const PLACEHOLDER = /%[sdifjoOpc#$%]|\$[#\p{ID_Continue}]+(?:\.\p{ID_Continue}+)*/u;

export function titleOf(script: Script, { title, body, table }: TestCall): CallTitle {
  const patternOf = (text: string): string => (table ? withPlaceholders(text, PLACEHOLDER) : literally(text));
  // Without a title, node:test uses the name of the function.
  const text = title ? stringValue(title) : (body && keyOf(body)) || '<anonymous>';
  if (text !== undefined || !title) return { text: text ?? '', pattern: patternOf(text ?? ''), fixed: !table };
  const pattern = spell([title], (node) => {
    const value = stringValue(constantValue(script.bindings.get(node)) ?? node);
    if (value !== undefined) return [patternOf(value)];
    if (node.type === 'template_string')
      return templateParts(node).map((part) => (typeof part === 'string' ? patternOf(unescape(part)) : part));
    const isJoined = node.is('binary_expression') && operatorOf(node) === '+';
    return isJoined || node.is('template_substitution') ? node.parts : [ANY];
  });
  return { text: title.text, pattern: pattern.join(''), fixed: false };
}
