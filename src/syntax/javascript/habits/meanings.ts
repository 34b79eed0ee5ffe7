import type { SyntaxNode } from '../../kit/node.ts';
import type { Binding } from '../../kit/scopes.ts';
import { lineage } from '../../kit/walk.ts';
import { initialValue, keysTo } from '../bindings.ts';
import { moduleIn, originOf, type Origin } from '../imports.ts';
import { stringValue, templateParts } from '../literals.ts';
import type { Script } from '../script.ts';
import { argumentsOf, keyOf, operatorOf } from '../shapes.ts';

export const RUNNER_MODULES =
  /^(?:vitest(?:\/(?:suite|runners))?|@vitest\/(?:expect|runner|spy)|jest|@jest\/globals|expect|node:test|bun:test|mocha|ava|@playwright\/test)$/;
/** Stands for the part of a text that is known only when the code runs. */
export const UNKNOWN = '*';

const GLOBAL_OBJECT = /^(?:globalThis|global|window|self)\./;
const KEEPS_TEXT = /\.(?:toLowerCase|trim|toString)$/;
/** Names can be defined in a circle, and chains can be thousands of links long. */
const DEPTH_LIMIT = 12;

/** What expressions stand for, whatever the file calls them. */
export class Meanings {
  readonly #script: Script;

  constructor(script: Script) {
    this.#script = script;
  }

  /**
   * The global or module that an expression leads to, with its properties, as `process.env.CI` or `assert.equal`.
   * What a runner exports has the name of its global. Empty for any other value.
   */
  name(node: SyntaxNode | undefined): string {
    return this.#name(node, 0).replace(GLOBAL_OBJECT, '');
  }

  /** The value of a string expression, with `UNKNOWN` for the rest. `other` may know an expression that this does not. */
  text(node: SyntaxNode | undefined, other?: (node: SyntaxNode) => string | undefined, depth = 0): string {
    if (!node || depth > DEPTH_LIMIT) return UNKNOWN;
    const known = (node.type === 'number' ? node.text : stringValue(node)) ?? other?.(node);
    if (known !== undefined) return known;
    const inner = (part: SyntaxNode | undefined): string => this.text(part, other, depth + 1);
    if (node.type === 'template_string') {
      return templateParts(node)
        .map((part) => (typeof part === 'string' ? part : inner(part.parts[0])))
        .join('');
    }
    if (node.type === 'binary_expression' && operatorOf(node) === '+') return node.parts.map(inner).join('');
    const value = this.value(node);
    return value === node ? UNKNOWN : inner(value);
  }

  /** What a constant was set to, or else the node itself. */
  value(node: SyntaxNode): SyntaxNode {
    const binding = this.#script.bindings.get(node);
    return (binding && keysTo(binding)?.length === 0 && initialValue(binding)) || node;
  }

  #name(node: SyntaxNode | undefined, depth: number): string {
    if (!node || depth > DEPTH_LIMIT) return '';
    const inner = (part: SyntaxNode | undefined): string => this.#name(part, depth + 1);
    switch (node.type) {
      case 'identifier':
        return this.#variable(node, depth);
      case 'meta_property':
        return 'import.meta';
      case 'member_expression':
      case 'subscript_expression': {
        const owner = inner(node.child('object'));
        return owner && `${owner}.${node.child('property')?.text ?? this.text(node.child('index'))}`;
      }
      case 'binary_expression':
        return ['??', '||'].includes(operatorOf(node)) ? inner(node.child('left')) : '';
      case 'new_expression':
        return inner(node.child('constructor')) === 'Error' ? 'Error' : '';
      case 'await_expression':
        return inner(node.parts[0]);
      case 'call_expression': {
        const origin = node.child('function')?.type === 'member_expression' ? undefined : moduleIn(node);
        if (origin) return nameOf(origin);
        const callee = inner(node.child('function'));
        if (callee === 'Deno.env.get') return `process.env.${this.text(argumentsOf(node)[0])}`;
        if (callee === 'Error') return callee;
        if (callee === 'String') return inner(argumentsOf(node)[0]);
        return KEEPS_TEXT.test(callee) ? callee.replace(KEEPS_TEXT, '') : '';
      }
      default:
        return '';
    }
  }

  #variable(node: SyntaxNode, depth: number): string {
    const binding = this.#script.bindings.get(node);
    if (!binding) return node.parent?.type.endsWith('port_specifier') ? '' : node.text;
    if (binding.name === node) return '';
    const origin = originOf(binding);
    if (origin) return nameOf(origin);
    const keys = keysOf(binding);
    const owner = keys && this.#name(initialValue(binding), depth + 1);
    return owner ? [owner, ...keys].join('.') : '';
  }
}

/** The properties that a variable is destructured from, with or without a default. */
function keysOf({ name, declaration }: Binding): string[] | undefined {
  const steps = lineage(name, declaration).toReversed();
  if (steps.some(({ type }) => type === 'rest_pattern' || type === 'array_pattern')) return undefined;
  return steps.filter(({ type }) => type === 'pair_pattern').map(keyOf);
}

function nameOf({ from, keys }: Origin): string {
  if (RUNNER_MODULES.test(from) && keys.length > 0) return keys.join('.');
  const module = from.replace(/^node:(?!test$)|\/(?:strict|promises|posix)$/g, '');
  // A project's own module named `test` or `expect` is not the runner's global.
  return [/^[.#@~]/.test(module) || ['test', 'it', 'vi'].includes(module) ? `<${module}>` : module, ...keys].join('.');
}
