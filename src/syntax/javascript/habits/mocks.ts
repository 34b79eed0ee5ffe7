import type { Sign } from '../../habits.ts';
import type { Script } from '../script.ts';
import { dottedName } from '../shapes.ts';
import { signAt } from './sign.ts';

const MOCKS =
  /^(?:vi|jest|sinon|td|(?:t\.)?mock)\.(?:fn|spyOn|mock|doMock|unstable_mockModule|stub|spy|fake|func|object|method|module)(?:\.|$)|\.mock(?:Return|Resolved|Implementation)\w*$/;

/** Each chain that makes or programs a mock. What it is given to return lies within it. */
export function mockSigns({ chains }: Script): Sign[] {
  return chains.flatMap((chain) => {
    const name = chain.type === 'call_expression' ? dottedName(chain) : '';
    return MOCKS.test(name) ? signAt(chain, 'mock', name) : [];
  });
}
