import { posix } from 'node:path';
import { withSyntax } from '../../syntax/index.ts';
import type { TextEdit } from '../../syntax/types.ts';

// What stands in for hidden code, so that the tester's checkout still compiles and its new tests can be type-checked.

/** By language. `head` is the text of the function up to its body. */
const PLACEHOLDERS: Record<string, (label: string, head: string) => string> = {
  // An unknown function has the type `any`, and so does a result that was inferred from the body.
  javascript: (label, head) => (head.trimEnd().endsWith('{') ? `return ${label}()` : `${label}()`),
  python: (label, head) => (head.startsWith('lambda') ? `eval("${label}")` : `raise NotImplementedError("${label}")`),
  go: (label) => `panic("${label}")`,
  java: (label) => `throw new Error("${label}");`,
  php: (label) => `${label}();`,
  cpp: (label) => `throw "${label}";`,
  kotlin: (label) => `TODO("${label}")`,
  rust: (label) => `unimplemented!("${label}")`,
};

export function placeholderFor(language: string, label: string, head: string): string {
  return PLACEHOLDERS[language]?.(label, head) ?? `${label}()`;
}

/** The further edits that a stripped file needs before its compiler accepts it. The text of each is unique in the file. */
export async function compilerEdits(language: string, file: string, stripped: string): Promise<TextEdit[]> {
  if (language === 'javascript') return [silenceTypeScript(stripped)];
  return language === 'go' ? blankUnusedImports(file, stripped) : [];
}

/** The file's types still reach the tests, and its unused names and unset fields are no longer errors. */
function silenceTypeScript(text: string): TextEdit {
  const start = text.startsWith('#!') ? text.indexOf('\n') + 1 : 0;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return { span: [start, start], text: `// @ts-nocheck: the bodies in this file are hidden${lineEnd}` };
}

/** Go refuses an import that only the hidden bodies used, unless it is named `_`. */
async function blankUnusedImports(file: string, text: string): Promise<TextEdit[]> {
  const edits = await withSyntax(file, text, (root) => {
    const uses = root.descendantsOfType(['qualified_type', 'selector_expression']);
    const used = uses.flatMap((node) => node?.firstNamedChild?.text ?? []);
    return root.descendantsOfType('import_spec').flatMap((node): TextEdit[] => {
      const [alias, path = ''] = ['name', 'path'].map((field) => node?.childForFieldName(field)?.text);
      // A package is named after the end of its path: "gopkg.in/yaml.v3" is `yaml`, and "x/go-chi/v5" is `chi`.
      const lastPart = posix.basename(path.replace(/\/v\d+"$/, ''));
      const names: string[] = alias === undefined ? (lastPart.match(/\w+/g) ?? []) : [alias];
      const isKept = alias === '_' || alias === '.' || names.some((name) => used.includes(name));
      return node && !isKept ? [{ span: [node.startIndex, node.endIndex], text: `_ ${path}` }] : [];
    });
  });
  return edits ?? [];
}
