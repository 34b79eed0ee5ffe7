import type { Finding } from '../audit/report.ts';

export function blocks({ severity, waived }: Finding): boolean {
  return severity === 'error' && !waived;
}
