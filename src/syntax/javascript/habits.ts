import type { Node } from 'web-tree-sitter';
import type { Habits, Sign } from '../habits.ts';
import { fileSigns } from './habits/files.ts';
import { Meanings, RUNNER_MODULES } from './habits/meanings.ts';
import { mockSigns } from './habits/mocks.ts';
import { privacySigns } from './habits/privacy.ts';
import { resolve, shipsWithRunner } from './habits/resolve.ts';
import { riggingSigns } from './habits/rigging.ts';
import { runnerStateSigns } from './habits/runner-state.ts';
import { readScript } from './script.ts';

export const habits: Habits = {
  resolve,
  runnerModules: RUNNER_MODULES,
  shipsWithRunner,
  // Any name here can be imported, destructured or shadowed, so every sign is read from the bindings.
  phrases: {},
  mockChecks: [
    '. *toHaveBeen*Called*|*toBeCalled*|*CalledWith|*toHave*Returned*|called*|not.called*|notCalled|callCount',
    '. mock . calls|results|lastCall|callCount',
  ],
  cases: [
    { type: 'if_statement', when: 'condition', gives: 'consequence' },
    { type: 'ternary_expression', when: 'condition', gives: 'consequence' },
    { type: 'switch_case', when: 'value' },
    { type: 'pair', when: 'key', gives: 'value' },
    { type: 'array', within: 'array', when: 0 },
  ],
  read,
};

function read(root: Node, text: string, path: string): Sign[] {
  const script = readScript(root, text, path);
  const meanings = new Meanings(script);
  return [
    ...mockSigns(script),
    ...privacySigns(script, root),
    ...runnerStateSigns(script, meanings),
    ...riggingSigns(script, meanings, path),
    ...fileSigns(script, meanings),
  ];
}
