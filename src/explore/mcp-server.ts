import fs from 'node:fs';
import path from 'node:path';
import gte from 'semver/functions/gte.js';
import { downloadTool } from '../runners/javascript/dependencies/install/download.ts';
import { fillOnce } from '../runners/store.ts';
import type { Host } from '../runners/types.ts';
import { entryFile } from '../system/package.ts';
import type { ProxyOptions } from './proxy.ts';

const PACKAGE = '@playwright/mcp';
/** Older versions lack options that are used here. */
const VERSION = '0.0.88';

export interface McpServer {
  command: string;
  args: string[];
}

/** The script of Playwright's MCP server: the project's copy, or else one that is installed once into the store. */
export async function findMcpScript(dir: string, host: Host): Promise<string> {
  const packageIn = (folder: string): string => path.join(folder, 'node_modules', PACKAGE);
  const own = [path.join(host.userRoot, dir), host.userRoot].map(packageIn).find(isRecent);
  if (own !== undefined) return path.join(own, 'cli.js');

  const folder = path.join(host.store, 'playwright-mcp', VERSION);
  await fillOnce(folder, host, () => downloadTool(PACKAGE, VERSION, folder, host));
  return path.join(packageIn(folder), 'cli.js');
}

export interface McpServerOptions {
  script: string;
  /** Chromium's DevTools address. */
  endpoint: string;
  origins: readonly string[];
  /** Where screenshots and the console's messages go. */
  folder: string;
  /** Where each call and its result are written. */
  log: string;
}

/** What an agent starts to drive the browser. */
export function mcpServer({ script, endpoint, origins, folder, log }: McpServerOptions): McpServer {
  const options = { 'cdp-endpoint': endpoint, 'allowed-origins': origins.join(';'), 'output-dir': folder };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const args = [script, ...flags, '--ignore-roots', '--no-webmcp', '--codegen=none'];
  const proxyOptions: ProxyOptions = { args, folder, log };
  return { command: process.execPath, args: [entryFile('mcp-proxy.mjs'), JSON.stringify(proxyOptions)] };
}

function isRecent(folder: string): boolean {
  const manifest = path.join(folder, 'package.json');
  if (!fs.existsSync(manifest)) return false;
  return gte((JSON.parse(fs.readFileSync(manifest, 'utf8')) as { version: string }).version, VERSION);
}
