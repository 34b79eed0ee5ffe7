import type { Versioning } from '../own-version.ts';
import { descendants, type Element, parseXml, select, textAt } from '../reports/xml.ts';

const OWN_VERSION = /\$\{((project|pom)\.)?(parent\.)?version\}/;
/** The enforcer's rules, and others, tell a snapshot from a release. */
const MINDS_RELEASES = /SNAPSHOT|requireRelease|requireSnapshot/;

export const versioning: Versioning = {
  files: /^pom\.xml$/,
  valid: /^\d[\w.-]*$/,
  comments: { files: /\.(java|kt)$/, pattern: /^[ \t]*(\/\/.*|\/\*[^]*?\*\/)/gm },
  split(texts) {
    const poms = [...texts.values()].map(parseXml);
    if (!poms.every((pom) => pom !== undefined)) return undefined;
    const ownNames = new Set(poms.map(nameOf));
    const mentions = poms
      .flatMap((pom) => [pom, ...descendants(pom).filter(({ tag }) => tag === 'parent' || tag === 'dependency')])
      .filter((element) => ownNames.has(nameOf(element)))
      .flatMap((element) => select(element, 'version'));
    const others = poms.flatMap(descendants).filter((element) => !mentions.includes(element));
    if (others.some(({ tag, text }) => OWN_VERSION.test(text) || MINDS_RELEASES.test(`${tag} ${text}`)))
      return undefined;

    const literal = mentions.filter(({ text }) => !OWN_VERSION.test(text));
    const contentOf = (element: Element): unknown => [
      element.tag,
      element.attributes,
      literal.includes(element) ? '' : element.text.trim(),
      element.children.map(contentOf),
    ];
    return { versions: literal.map(({ text }) => text.trim()), rest: [[...texts.keys()], poms.map(contentOf)] };
  },
};

/** Of a project, a parent or a dependency. A project may take its group from its parent. */
function nameOf(element: Element): string {
  return `${textAt(element, 'groupId') ?? textAt(element, 'parent/groupId')}:${textAt(element, 'artifactId')}`;
}
