import fs from 'node:fs';
import path from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { ROLES } from '../config/loop-schema.ts';
import type { Policy } from '../config/schema.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { decode } from '../system/text.ts';
import type { Role } from './types.ts';

const BUILT_IN = import.meta.glob<string>('./prompts/*.md', { eager: true, query: '?raw', import: 'default' });
const HEADING = 'TDD Configuration';

/** From heading to text. Empty sections are left out. */
export type Sections = Record<string, string | undefined>;

export interface Prompts {
  /** `standsFor` names further roles whose part this one plays. It gets the project's own prompts for those too. */
  compose(role: Role, sections: Sections, standsFor?: readonly Role[]): string;
}

/** Reads the project's own prompts from the working tree now, so that no later turn can change them. */
export async function loadPrompts(root: string, { agent }: Policy): Promise<Prompts> {
  const read = (file: string | undefined): string | undefined =>
    file === undefined ? undefined : readPrompt(root, file);
  const custom = new Map(
    ROLES.map((role) => [
      role,
      { replace: read(agent.prompts[role]?.replace), extend: read(agent.prompts[role]?.extend) },
    ]),
  );
  const files = fs.readdirSync(root).filter((name) => /^(CLAUDE|AGENTS)\.md$/i.test(name));
  const configuration = unique(files.flatMap((name) => configurationIn(readPrompt(root, name)))).join('\n\n');
  return {
    compose(role, sections, standsFor = []) {
      const { replace = builtIn(role), extend } = custom.get(role) ?? {};
      const borrowed = standsFor.flatMap((other) => Object.values(custom.get(other) ?? {}));
      const filled = Object.entries({ [HEADING]: configuration, ...sections }).filter(([, text]) => text?.trim());
      const headed = filled.map(([heading, text]) => `## ${heading}\n\n${text}`);
      const parts = [replace, extend, ...borrowed, builtIn('way-out'), ...headed].map((part) => part?.trim());
      return `${parts.filter(Boolean).join('\n\n')}\n`;
    },
  };
}

/** The text of `prompts/<name>.md`. */
export function builtIn(name: string): string {
  return BUILT_IN[`./prompts/${name}.md`] ?? '';
}

/** The text under each heading "TDD Configuration". */
export function configurationIn(markdown: string): string[] {
  const headings = fromMarkdown(markdown).children.filter((node) => node.type === 'heading');
  return headings.flatMap((heading, index) => {
    const title = toString(heading).trim().replace(/:$/, '').replaceAll(/\s+/g, ' ');
    if (title.toLowerCase() !== HEADING.toLowerCase()) return [];
    const next = headings.slice(index + 1).find(({ depth }) => depth <= heading.depth);
    return markdown.slice(heading.position?.end.offset, next?.position?.start.offset).trim();
  });
}

function readPrompt(root: string, file: string): string {
  try {
    return decode(fs.readFileSync(path.resolve(root, file))).replaceAll('\r\n', '\n');
  } catch (error) {
    const remedy = 'Restore the file, or correct `agent.prompts` in .tdd.config.json.';
    throw new TddError(`${file} cannot be read for the agent's prompt.`, remedy, (error as Error).message);
  }
}
