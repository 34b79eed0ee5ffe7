import type { Report } from '../../audit/report.ts';

export function render(report: Report): string {
  return JSON.stringify(report, null, 2);
}
