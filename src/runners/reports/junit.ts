import type { Report, ReportedCase, ReportedError } from './types.ts';
import { type Element, parseXml, textAt } from './xml.ts';

/** Reads the JUnit XML in `text`, which may have other output around it. Undefined where there is none, or it is broken. */
export function parseJunit(text: string): Report | undefined {
  const xml = /<testsuites?[\s>/].*<\/testsuites?\s*>|<testsuites?\b[^<]*\/>/s.exec(text)?.[0];
  if (xml === undefined) return undefined;
  // Several reports may follow one another.
  const root = parseXml(`<reports>${xml.replaceAll(/<\?xml[^>]*\?>/g, '')}</reports>`);
  return root && { cases: casesIn(root, [], undefined) };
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

function outcomeOf(testCase: Element): Pick<ReportedCase, 'status' | 'error' | 'retried' | 'className' | 'output'> {
  const { attributes, children } = testCase;
  const className = attributes.classname ?? attributes.class;
  const failure = children.find(isFailure);
  // A todo that fails is both skipped and failed, and the runner does not count it.
  if (children.some(({ tag }) => tag === 'skipped')) return { className, status: 'skipped' };
  if (failure) return { className, status: 'failed', error: errorOf(failure), output: textAt(testCase, 'system-out') };
  // CTest and GoogleTest say it in an attribute.
  if (['notrun', 'disabled', 'skipped'].includes(attributes.status ?? '')) return { className, status: 'skipped' };
  return { className, status: 'passed', ...(children.some(({ tag }) => tag.startsWith('flaky')) && { retried: true }) };
}

function isFailure({ tag }: Element): boolean {
  return tag === 'failure' || tag === 'error';
}

function errorOf({ tag, attributes: { type = '', message = '' }, text }: Element): ReportedError {
  return { type, message, text: text.trim(), presumed: tag === 'failure' ? 'assertion' : 'exception' };
}
