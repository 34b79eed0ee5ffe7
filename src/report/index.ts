import path from 'node:path';
import type { Report } from '../model/report.ts';

const files = import.meta.glob<(report: Report) => string>('./formats/*.ts', { import: 'render' });
const names = Object.keys(files).map((file) => path.basename(file, '.ts'));

/** One for each file in `formats/`, the default first. */
export const FORMATS: [string, ...string[]] = ['text', ...names.filter((name) => name !== 'text')];

export async function renderReport(report: Report, format: string): Promise<string> {
  const render = await files[`./formats/${format}.ts`]?.();
  if (!render) throw new Error(`no format is named ${format}`);
  return render(report);
}
