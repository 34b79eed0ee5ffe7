import { describeDifference } from '../../model/difference.ts';
import { isProse } from '../../model/paths.ts';
import { these } from '../../trail/wording.ts';
import { settleSource } from '../obligations/source.ts';
import type { Rule } from '../rule.ts';
import { placeOfChange } from '../source-wording.ts';

export const rule: Rule = {
  id: 'code-in-red',
  raised: 'A red changes source beyond stubs. Under `--strict`: a red holds anything but tests.',
  reason: 'Code in a red can hide the implementation, or break working code to stage a failure.',
  allows: 'Types, new constants, and new functions and classes that only throw or return a constant.',
  remedy: 'Keep only tests and stubs in this commit, and move the rest to the green.',

  check: ({ commits, policy }) =>
    commits.flatMap((commit) => {
      if (commit.editPhase !== 'red') return [];
      const { source, files, inline } = commit.edits;
      const [difference] = commit.evidence?.differences ?? [];
      if (difference) {
        const message = `A stub in this red overrides a method that worked: ${describeDifference(difference, '`')}.`;
        return { commit, ...placeOfChange(commit), difference, message };
      }
      const [place, ...others] = source.beyondStubs;
      if (place && settleSource(commit)?.rule === 'code-in-red') {
        const what = `${place.name ? `\`${place.name}\` in ` : ''}${place.path}${others.length > 0 ? ', and more' : ''}`;
        const message = `This red changes more than stubs: ${what}.`;
        const finding = { commit, file: place.path, line: place.line, message, basis: commit.opened };
        if (commit.claim === 'red') return finding;
        // Its author may not know that the commit's own tests fail.
        return {
          ...finding,
          message: `${message} It counts as a red, since it leaves ${these(commit.opened)} failing.`,
          failed: commit.opened[0],
          remedy:
            'Commit the tests alone, and then source that makes them pass. If they were meant to pass here, mend the source first.',
        };
      }
      const other = files.find(
        ({ kind, path }) =>
          kind !== 'test' && kind !== 'support' && !isProse(path) && !(inline.includes(path) && !source.behaviour),
      );
      if (!policy.strict || !other) return [];
      const message = `This red changes ${other.path}, and strict mode allows test files only.`;
      return { commit, file: other.path, message, remedy: 'Move that change to the green.' };
    }),
};
