export { audit } from './audit/audit.ts';
export type * from './audit/options.ts';
export type * from './audit/report.ts';
export type { Level, RuleId } from './audit/rule-ids.ts';
