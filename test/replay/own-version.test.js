import { afterAll, describe, expect, it } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { carry } from '../../src/replay/selection.ts';
import { createRepo } from '../support/repo.js';

const repository = await Repository.open(createRepo().root);
afterAll(() => repository.close());

const pom = (inside) => `<?xml version="1.0"?><project>${inside}</project>`;
const named = (name, version) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>${version}</version>`;

/** Each gives a project's manifests: `own` is its version, `again` a second mention of that, `other` a library's. */
const MANIFESTS = {
  cargo: ({ own, again, other }) => ({
    'Cargo.toml': `[package]\nname = "shop"\nversion = "${own}"\n[dependencies]\nitoa = { version = "${other}" }\n`,
    'Cargo.lock': `[[package]]\nname = "shop"\nversion = "${again}"\n`,
  }),
  pytest: ({ own, again, other }) => ({
    'pyproject.toml': `[project]\nname = "shop"\nversion = "${own}"\ndependencies = ["six==${other}"]\n`,
    'uv.lock': `[[package]]\nname = "shop"\nversion = "${again}"\nsource = { editable = "." }\n`,
  }),
  maven: ({ own, again, other }) => ({
    'pom.xml': pom(
      `${named('shop', own)}<dependencies><dependency>${named('junit', other)}</dependency></dependencies>`,
    ),
    'cart/pom.xml': pom(`<parent>${named('shop', again)}</parent><artifactId>cart</artifactId>`),
  }),
};
const BEFORE = { own: '1.0.0', again: '1.0.0', other: '1.0.0' };
const RELEASE = { ...BEFORE, own: '1.1.0', again: '1.1.0' };

async function holds(runner, after, { code = 'total()', files = {}, trace = {}, before = BEFORE } = {}) {
  const manifests = MANIFESTS[runner](before);
  const tree = (await repository.treeOf(null)).with(Object.entries({ ...manifests, 'src/cart': code, ...files }));
  const reads = Object.keys(manifests);
  const result = { files: [], trace: { loads: ['src/cart'], reads, lists: [], beyond: 'data', ...trace } };
  const later = tree.with(Object.entries(MANIFESTS[runner](after)));
  return (await carry(result, { runner, dir: '.', settings: {} }, tree, later)) !== undefined;
}

describe.each(Object.keys(MANIFESTS))('a result under %s', (runner) => {
  it('holds over a new version of the project', async () => expect(await holds(runner, RELEASE)).toBe(true));

  it.each([
    ['a library changes too', { ...RELEASE, other: '1.1.0' }, {}],
    ['one mention is left behind', { ...RELEASE, again: '1.0.0' }, {}],
    ['the version is malformed', { ...BEFORE, own: 'next!', again: 'next!' }, {}],
    ['the code asks for it', RELEASE, { code: 'env!("CARGO_PKG_VERSION")' }],
    ['the code quotes it', RELEASE, { code: 'help() == "shop 1.0.0"' }],
    ['a snapshot quotes it', RELEASE, { files: { 'src/help.snap': 'shop 1.1.0' } }],
    ['the run loaded generated code', RELEASE, { trace: { loads: ['src/generated'] } }],
    ['the run listed the folder', RELEASE, { trace: { lists: ['.'] } }],
    ['the run started a process', RELEASE, { trace: { beyond: 'subprocess' } }],
  ])('does not where %s', async (_, after, options) => expect(await holds(runner, after, options)).toBe(false));
});

it.each([
  ['cargo', 'lib.rs', '// Gone in the next version.\nfail("conversion")', true],
  ['cargo', 'lib.rs', '/// assert!(env!("CARGO_PKG_VERSION") > "1");', false],
  ['maven', 'Cart.java', '/**\n * @version 3\n */\nclass Cart {}', true],
  ['maven', 'Cart.java', '/* a */ String s = p.getImplementationVersion(); /* b */', false],
  ['maven', 'about.txt', '// ${project.version}', false],
])('tells a comment from code under %s, in %s: %j', async (runner, file, text, expected) => {
  expect(await holds(runner, RELEASE, { files: { [file]: text }, trace: { loads: [file] } })).toBe(expected);
});

it("does not hold where a POM takes a library's version from the project's", async () => {
  const other = '${project.version}';
  expect(await holds('maven', { ...RELEASE, other }, { before: { ...BEFORE, other } })).toBe(false);
});
