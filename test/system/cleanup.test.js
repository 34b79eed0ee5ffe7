import fs from 'node:fs';
import { execa } from 'execa';
import ts from 'typescript';
import { expect, it } from 'vitest';

const source = fs.readFileSync(new URL('../../src/system/cleanup.ts', import.meta.url), 'utf8');
const { outputText } = ts.transpileModule(source, { compilerOptions: { module: 'esnext' } });

it('does no more work once it has cleaned up, although the lock library listens for the signal too', async () => {
  const program = `
    import 'proper-lockfile';
    ${outputText}
    atExit(() => {
      console.log('cleaned up');
      setImmediate(() => console.log('went on'));
    });
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGTERM');`;
  const ended = await execa(process.execPath, ['--input-type=module', '--eval', program], { reject: false });
  expect(ended).toMatchObject({ signal: 'SIGTERM', stdout: 'cleaned up' });
});
