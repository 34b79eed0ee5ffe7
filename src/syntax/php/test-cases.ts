import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, skipMark } from '../kit/test-cases.ts';
import { descendants } from '../kit/walk.ts';
import { bodyOf, calleeOf } from './tokens.ts';

const HOOK = /^(setUp|tearDown)((Before|After)Class)?$|^assert(Pre|Post)Conditions$/;
const PROVIDER = /@dataProvider\s+(\w+)|\bDataProvider\(\s*['"](\w+)/g;

export function testsIn(root: SyntaxNode): FoundTest[] {
  const nodes = descendants(root, ({ type }) => type === 'method_declaration');
  const classes = nodes.filter(({ type }) => type === 'class_declaration');
  const functions = nodes.filter(({ type }) => type === 'function_definition');
  return classes.filter(isTestClass).flatMap((owner) => {
    const members = bodyOf(owner);
    const tests = members.filter(isTest);
    const hooks = members.filter(isHook);
    const shared = [
      ...functions,
      ...classes.filter((other) => other !== owner),
      ...members.filter((member) => !tests.includes(member)),
    ];
    const helpers = byName(shared, (node) => [nameOf(node)]);
    const setting = hooks.flatMap((hook) => bodyOf(hook).filter((statement) => !isMarker(statement)));
    return tests.map((node) => {
      const name = [nameOf(owner), nameOf(node)];
      const preamble = preambleOf(node);
      const providers = [...preamble.matchAll(PROVIDER)].map(([, old, recent]) => old ?? recent ?? '');
      const rows = descendants(node.child('attributes') ?? node.twin('')).filter(
        ({ type, text }) => type === 'attribute' && text.startsWith('TestWith'),
      );
      const hasRows = /DataProvider|TestWith/i.test(preamble);
      const rowTitle = `${literally(nameOf(node))}(?: with data set ${ANY})?`;
      const statements = bodyOf(node).filter((statement) => !isMarker(statement));
      return {
        node,
        name,
        pattern: hasRows ? namePattern([literally(nameOf(owner)), rowTitle]) : undefined,
        own: statements.length === 0 ? [] : [node.child('parameters') ?? [], statements].flat(),
        setting: [...rows, ...setting],
        mentions: providers,
        helpers,
        marks: [node, ...hooks].flatMap(bodyOf).filter(isMarker).map(skipMark),
      };
    });
  });
}

function isTestClass(node: SyntaxNode): boolean {
  const parent = node.childOfType('base_clause')?.text;
  if (parent === undefined || node.childOfType('abstract_modifier')) return false;
  return nameOf(node).endsWith('Test') || parent.endsWith('TestCase');
}

function isTest(member: SyntaxNode): boolean {
  const visibility = member.childOfType('visibility_modifier')?.text ?? 'public';
  if (member.type !== 'method_declaration' || visibility !== 'public') return false;
  return nameOf(member).startsWith('test') || /@test\b|[[,\\]\s*Test\s*[\],(]/.test(preambleOf(member));
}

function isHook(member: SyntaxNode): boolean {
  return HOOK.test(nameOf(member)) || /@(before|after)\b|#\[(Before|After)\b/.test(preambleOf(member));
}

function isMarker({ type, parts: [call] }: SyntaxNode): boolean {
  return type === 'expression_statement' && ['markTestSkipped', 'markTestIncomplete'].includes(calleeOf(call) ?? '');
}

/** A property is named without its `$` where it is used. */
function nameOf(node: SyntaxNode): string {
  const element = node.parts.find(({ type }) => type.endsWith('_element'))?.parts[0];
  return (node.child('name') ?? element)?.text.replace('$', '') ?? '';
}

/** The comments and attributes before a member's name. */
function preambleOf(member: SyntaxNode): string {
  const siblings = member.parent?.children ?? [];
  const start = siblings[siblings.indexOf(member) - 1]?.end ?? member.start;
  return member.source.text.slice(start, member.child('name')?.start ?? member.start);
}
