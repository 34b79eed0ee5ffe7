import type { Faults } from '../faults.ts';
import { isInert, MUTATIONS } from './mutations.ts';
import { stubFunction } from './stub-function.ts';

export const faults: Faults = {
  stub: stubFunction,
  mutations: MUTATIONS,
  isInert,
  // ts-jest and ts-node check types, and a type error would keep the tests from meeting the fault.
  lenient: (text) => text.replace(/^\uFEFF?(?:#!.*\r?\n)?/, '$&// @ts-nocheck\n'),
};
