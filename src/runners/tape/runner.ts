import { tapRunner } from '../javascript/tap/define.ts';

export const runner = tapRunner({
  name: 'tape',
  configFile: /^\.tapeignore$/,
  dropped: /^--no-only$/,
  // It looks for no files by itself. A script such as `node test.js` gives it none.
  argumentsFor: (given, { tests }) => [...(given.length > 0 ? given : tests)],
});
