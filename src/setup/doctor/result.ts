export interface Result {
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  remedy?: string;
  output?: string | undefined;
}
