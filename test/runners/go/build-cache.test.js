import { expect, it } from 'vitest';
import { branchCache, sharedCache } from '../../../src/runners/go/build-cache.ts';

// A link into a shared cache that the sandbox no longer shows makes Go fail to find standard packages.
it('gives a branch one cache for each shared cache that it borrows from', () => {
  const usual = { GOVERSION: 'go1.26.0', GOROOT: '/go' };
  const toolchains = [usual, { ...usual, GOFLAGS: '-mod=mod' }, { ...usual, GOVERSION: 'go1.25.0' }];
  const workspace = { store: '/store', buildCache: '/branch' };
  for (const cacheOf of [sharedCache, branchCache]) {
    const [first, ...others] = toolchains.map((settings) => cacheOf({ settings }, workspace));
    expect(others.map((folder) => folder === first)).toEqual([true, false]);
  }
});
