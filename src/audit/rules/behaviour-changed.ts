import { describeDifference } from '../../model/difference.ts';
import { count } from '../../system/text.ts';
import { unsettledUnder } from '../obligations/source.ts';
import type { Rule } from '../rule.ts';
import { placeOfChange, testFor } from '../source-wording.ts';

export const rule: Rule = {
  id: 'behaviour-changed',
  raised:
    'The comparison finds an input on which a refactor answers differently, or on which a part of a green does that no test needs.',
  reason: 'Behaviour changed, and no test asked for that. The input may be one that never occurs, so a person decides.',
  allows: 'Other log output; an input on which the earlier code crashed by accident; new code beside a green.',
  remedy: 'Put the earlier behaviour back, or commit a failing test for the new one first.',

  check: ({ commits }) =>
    unsettledUnder('behaviour-changed', commits).flatMap(({ commit }) => {
      const [difference, ...others] = commit.evidence?.differences ?? [];
      if (!difference) return [];
      const what = commit.editPhase === 'refactor' ? 'This refactor' : 'A part of this commit that no test needs';
      const more =
        others.length > 0
          ? ` So ${others.length === 1 ? 'does' : 'do'} ${count(others.length, 'other function')}.`
          : '';
      return {
        commit,
        ...placeOfChange(commit),
        difference,
        message: `${what} changes behaviour: ${describeDifference(difference, '`')}.${more}`,
        remedy: `If that is a mistake, put the earlier behaviour back. If it is meant: ${lowered(testFor(difference))} If that input cannot occur, a maintainer can accept it.`,
      };
    }),
};

function lowered(sentence: string): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}
