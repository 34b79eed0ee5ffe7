export interface Result {
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  remedy?: string;
  output?: string | undefined;
}

export function ok(message: string): Result {
  return { status: 'ok', message };
}

export function warning(message: string, remedy: string): Result {
  return { status: 'warning', message, remedy };
}
