import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Report, ReportedCase, ReportedError } from './types.ts';

interface Element {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Element[];
  readonly text: string;
}

type Parsed = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  trimValues: false,
  // It also turns on numeric references, such as `&#10;`.
  htmlEntities: true,
});

/** Reads the JUnit XML in `text`, which may have other output around it. Undefined where there is none, or it is broken. */
export function parseJunit(text: string): Report | undefined {
  const xml = /<testsuites?[\s>/].*<\/testsuites?\s*>|<testsuites?\b[^<]*\/>/s.exec(text)?.[0];
  // Several reports may follow one another.
  const document = `<reports>${xml?.replaceAll(/<\?xml[^>]*\?>/g, '')}</reports>`;
  if (xml === undefined || XMLValidator.validate(document) !== true) return undefined;
  try {
    return { cases: elementsOf(parser.parse(document) as Parsed[]).flatMap((root) => casesIn(root, [], undefined)) };
  } catch {
    // The parser refuses some documents that are well formed, such as one that nests without end.
    return undefined;
  }
}

function casesIn(parent: Element, suites: readonly string[], file: string | undefined): ReportedCase[] {
  return parent.children.flatMap((child): ReportedCase[] => {
    const { name = '', file: own = child.attributes.filepath ?? file } = child.attributes;
    if (child.tag === 'testsuites') return casesIn(child, suites, file);
    if (child.tag === 'testsuite') return casesIn(child, name === '' ? suites : [...suites, name], own);
    if (child.tag === 'testcase') return [{ suites, title: name, file: own, ...outcomeOf(child) }];
    return isFailure(child) ? [{ suites, title: undefined, file, status: 'failed', error: errorOf(child) }] : [];
  });
}

function outcomeOf({
  attributes,
  children,
}: Element): Pick<ReportedCase, 'status' | 'error' | 'retried' | 'className'> {
  const className = attributes.classname ?? attributes.class;
  const failure = children.find(isFailure);
  // A todo that fails is both skipped and failed, and the runner does not count it.
  if (children.some(({ tag }) => tag === 'skipped')) return { className, status: 'skipped' };
  if (failure) return { className, status: 'failed', error: errorOf(failure) };
  // CTest and GoogleTest say it in an attribute.
  if (/^(notrun|disabled|skipped)$/.test(attributes.status ?? '')) return { className, status: 'skipped' };
  return { className, status: 'passed', ...(children.some(({ tag }) => tag.startsWith('flaky')) && { retried: true }) };
}

function isFailure({ tag }: Element): boolean {
  return tag === 'failure' || tag === 'error';
}

function errorOf({ tag, attributes: { type = '', message = '' }, text }: Element): ReportedError {
  return { type, message, text: text.trim(), presumed: tag === 'failure' ? 'assertion' : 'exception' };
}

/** The parser gives each node as an object with its tag as a key, and its attributes under `:@`. */
function elementsOf(nodes: readonly Parsed[]): Element[] {
  return nodes.flatMap((node) => {
    const tag = Object.keys(node).find((key) => key !== ':@' && key !== '#text');
    if (tag === undefined) return [];
    const inner = node[tag] as Parsed[];
    const text = inner.map((child) => child['#text'] ?? '').join('');
    return [{ tag, attributes: (node[':@'] ?? {}) as Element['attributes'], children: elementsOf(inner), text }];
  });
}
