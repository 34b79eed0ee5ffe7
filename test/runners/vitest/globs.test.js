import fc from 'fast-check';
import { expect, it } from 'vitest';
import { globbedFolders } from '../../../src/runners/vitest/host/globs.ts';

it.each([
  [`import.meta.glob('./rules/*.js', { eager: true })`, ['src/rules']],
  [`import.meta.glob<Record<string, () => void>>(\r\n  ['../a/**/b/*.ts', '!./x.ts', "./{c,d}/*"],\r\n)`, ['a', 'src']],
  [`import.meta.glob('./*/../../other/*.js')`, ['.']],
  [`import.meta.glob('@/rules/*.js')`, ['.']],
  [`import.meta.glob('./*.js', { base: '../lib' })`, ['.']],
  ['await import(/* a note */ `./lang/en-${region}.js`)', ['src/lang']],
  ['new URL(`./icons/${name}.svg`, import.meta.url)', ['src/icons']],
  ['new URL(`${host}/path`)', []],
  ['await import(`./plain.js`)', []],
])('finds the folders that %j lists', (text, folders) => {
  expect(globbedFolders('src/index.js', text)).toEqual(folders);
});

it('names a folder inside the tree for any pattern', () => {
  const pattern = fc.array(fc.constantFrom('.', '..', '/', '*', 'a', '{', '!')).map((parts) => parts.join(''));
  const property = fc.property(pattern, (text) =>
    globbedFolders('src/index.js', `import.meta.glob('./${text}')`).every(
      (folder) => !/^(\/|\.\.(\/|$))|\/$/.test(folder),
    ),
  );
  expect(fc.check(property, { seed: 1 }).failed).toBe(false);
});
