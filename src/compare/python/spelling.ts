import type { Spelling } from '../adapter.ts';
import { keywordAt } from '../places.ts';
import { keyText, type ListValue, type MapValue, type Response, type Value } from '../values.ts';

export const spelling: Spelling = {
  value(value, write) {
    switch (value.kind) {
      case 'fixed':
        return value.text;
      case 'function':
        if (value.responses) return `Mock(${behaviourOf(value.responses, write)})`;
        // A `def` is no expression, so it goes by its name.
        return /^def (\w+)/.exec(value.text)?.[1] ?? (value.text || 'a function');
      case 'boolean':
        return value.value ? 'True' : 'False';
      case 'number':
        return value.type === 'float' && /^-?\d+$/.test(`${value.value}`) ? `${value.value}.0` : `${value.value}`;
      case 'string':
        return value.type === 'bytes' ? bytesOf(value.value) : JSON.stringify(value.value);
      case 'list':
        return listOf(value, value.items.map(write).join(', '));
      case 'instance':
      case 'map': {
        if (value.type === 'dict') return `{${value.entries.map((entry) => entry.map(write).join(': ')).join(', ')}}`;
        if (value.kind === 'map' && value.name === 'Mock') return mockOf(value, write);
        const fields = value.entries.map(([key, item]) => `${keyText(key)}=${write(item)}`);
        return `${value.kind === 'map' ? 'types.SimpleNamespace' : value.type}(${fields.join(', ')})`;
      }
    }
  },
  step(subject, step, args) {
    if (step.how === 'get') return `${subject}.${step.name}`;
    if (step.name === '__getitem__') return `${subject}[${args.join(', ')}]`;
    const passed = args.map((arg, index) => [keywordAt(step, index), arg].filter(Boolean).join('='));
    return `${step.how === 'method' ? `${subject}.${step.name}` : subject}(${passed.join(', ')})`;
  },
  assign: (name, value) => `${name} = ${value}`,
};

function mockOf({ entries }: MapValue, write: (part: Value) => string): string {
  const members = entries.map(([key, item]) =>
    keyText(key) === '__call__' && item.kind === 'function'
      ? behaviourOf(item.responses ?? [], write)
      : `${keyText(key)}=${write(item)}`,
  );
  const isAsync = ([, item]: MapValue['entries'][number]): boolean =>
    item.kind === 'function' && ['resolves', 'rejects'].includes(item.responses?.[0]?.how ?? '');
  return `${entries.some(isAsync) ? 'AsyncMock' : 'Mock'}(${members.join(', ')})`;
}

function behaviourOf(responses: readonly Response[], write: (part: Value) => string): string {
  const values = responses.map(({ value }) => write(value));
  const isConstant =
    new Set(values).size === 1 && responses.every(({ how }) => how === 'returns' || how === 'resolves');
  return isConstant ? `return_value=${values[0]}` : `side_effect=[${values.join(', ')}]`;
}

function listOf({ type, items }: ListValue, written: string): string {
  if (type === 'tuple') return items.length === 1 ? `(${written},)` : `(${written})`;
  if (type === 'set') return items.length === 0 ? 'set()' : `{${written}}`;
  return `[${written}]`;
}

function bytesOf(text: string): string {
  const quoted = JSON.stringify(text);
  const isPlainAscii = /^[ -~\n\r\t]*$/.test(text);
  return isPlainAscii ? `b${quoted}` : `${quoted}.encode("latin-1")`;
}
