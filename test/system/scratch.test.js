import fs from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { createScratch } from '../../src/system/scratch.ts';

const NOBODY = 65_534;

it('removes a scratch folder in which a test took its own rights away', () => {
  // No file mode stops root.
  if (process.geteuid() === 0) {
    process.seteuid(NOBODY);
    onTestFinished(() => process.seteuid(0));
  }
  const scratch = createScratch();
  fs.mkdirSync(`${scratch.path}/locked/inner/most`, { recursive: true });
  fs.chmodSync(`${scratch.path}/locked/inner`, 0o555);
  fs.chmodSync(`${scratch.path}/locked`, 0);
  scratch.remove();
  expect(fs.existsSync(scratch.path)).toBe(false);
});
