import kleur from 'kleur';
import { rules } from '../../audit/rules/index.ts';
import { DEFAULT_LEVELS, type Level, type RuleId } from '../../model/rule-ids.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';
import { ruleNamed } from '../judge-flags.ts';

interface Explanation extends Record<'raised' | 'reason' | 'allows' | 'remedy', string> {
  id: RuleId;
  level: Level;
}

export const command = defineCommand({
  operands: '[rule]',
  summary: "Give a rule's reason and remedy, or list the rules",
  flags: FORMAT_FLAG,

  async run([name], flags) {
    const asJson = wantsJson(flags);
    const wanted = name === undefined ? undefined : ruleNamed(name);
    const all = rules.map(explanationOf);
    const rule = all.find(({ id }) => id === wanted);
    if (asJson) console.log(JSON.stringify(rule ?? all, null, 2));
    else console.log(rule ? renderRule(rule) : renderList(all));
    return 0;
  },
});

function explanationOf({ id, raised, reason, allows, remedy }: (typeof rules)[number]): Explanation {
  return { id, level: DEFAULT_LEVELS[id], raised, reason, allows, remedy };
}

function renderList(all: readonly Explanation[]): string {
  const width = Math.max(...all.map(({ id }) => id.length)) + 2;
  const firstSentence = (text: string): string => text.replace(/(?<=\.) .*/s, '');
  return all
    .map(({ id, level, raised }) => `${kleur.bold(id.padEnd(width))}${level.padEnd(9)}${firstSentence(raised)}`)
    .join('\n');
}

function renderRule({ id, level, raised, reason, allows, remedy }: Explanation): string {
  const sections = {
    'Raised when': raised,
    Why: reason,
    'Not raised for': allows,
    'What to do': remedy,
    'To make an exception': `Add the trailer "Tdd-Waive: ${id} <reason>" to the commit; a person must then accept it.`,
  };
  const text = Object.entries(sections).map(([title, body]) => `${kleur.bold(title)}\n  ${body}`);
  return [`${kleur.bold(id)} (${level} by default)`, ...text].join('\n\n');
}
