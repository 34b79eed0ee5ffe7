import { expect, it } from 'vitest';
import { openProject, spec } from './support.js';

const sign = (limit, low = "'low'") =>
  `export const sign = (n) => { while (n > ${limit}) return 'high'; return ${low}; };\n`;
const [SOUND, KILLED, SURVIVES] = [sign(10), sign(0), sign(11)];
const ENDLESS = 'export const sign = () => { for (;;); };\n';
const CHECK = "expect(sign(5)).toBe('low');";

const project = await openProject({
  'src/sign.js': SOUND,
  ...Object.fromEntries(
    Object.entries({
      plain: `describe('sign', () => it('is low', () => { ${CHECK} }));`,
      // A failure skips the line that tidies up, and the next run trips over what was left.
      untidy: `it('is low', () => { expect(globalThis.open).toBeFalsy(); globalThis.open = true; ${CHECK} globalThis.open = false; });`,
      once: `it('is low', () => { expect((globalThis.runs = (globalThis.runs ?? 0) + 1)).toBe(1); });`,
    }).map(([name, body]) => [`test/${name}.test.js`, spec(`import { sign } from '../src/sign.js';\n${body}`)]),
  ),
});

async function screen(name, texts) {
  await project.update({ 'src/sign.js': SOUND });
  return project.session.screen({ unit: `test/${name}.test.js`, file: 'src/sign.js', texts });
}

it('names the test that kills each fault, and leaves a survivor, a hang and a syntax error to their own runs', async () => {
  const killer = ['sign', 'is low'];
  const killers = await screen('plain', [KILLED, SURVIVES, ENDLESS, 'export const = ;', sign(10, "''")]);
  expect(killers).toEqual([killer, null, null, null, killer]);
  await project.update({ 'src/sign.js': SOUND });
  expect((await project.run(['test/plain.test.js']))['test/plain.test.js'].tests).toMatchObject([{ status: 'passed' }]);
});

it('credits no kill to what an earlier run left in the worker', async () => {
  expect((await screen('untidy', [SURVIVES, KILLED, SURVIVES, SURVIVES])).filter(Boolean)).toEqual([]);
  expect(await screen('once', [SURVIVES, SURVIVES])).toEqual([]);
});
