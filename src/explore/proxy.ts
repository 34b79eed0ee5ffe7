/** What `mcp-proxy.esm-entry.ts` is told. */
export interface ProxyOptions {
  /** The MCP server's script and its arguments. */
  args: string[];
  folder: string;
  log: string;
}

export interface Message {
  id?: string | number;
  method?: string;
  params?: { name?: string; arguments?: unknown };
  result?: { tools?: { name: string }[]; content?: { text?: string }[]; isError?: boolean };
}

/** This tool runs the model's code in the server's own process, outside the browser. */
export function isWithheld(tool: string | undefined): boolean {
  return tool?.startsWith('browser_run_code') ?? false;
}

/** A call or its result, for the browser log. Other messages leave nothing. */
export function logEntry({ method, params, result }: Message): string {
  if (method === 'tools/call') return `> ${params?.name} ${JSON.stringify(params?.arguments ?? {})}\n`;
  if (!result?.content) return '';
  const text = result.content.flatMap((part) => part.text ?? []).join('\n');
  return `${text.replaceAll(/^/gm, result.isError ? '! ' : '  ')}\n`;
}

/** Whether the browser log shows a page of the app at `url`. */
export function showsVisit(log: string, url: string): boolean {
  return log.includes(`\n  - Page URL: ${url}/`);
}
