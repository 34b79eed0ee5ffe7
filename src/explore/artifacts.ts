import fs from 'node:fs';
import path from 'node:path';
import { slug } from '../system/names.ts';
import type { Finding } from './findings.ts';

const IMAGE = /\.(png|jpe?g|webp)$/i;
const CONSOLE_LOG = /^console-.*\.log$/;

/** Copies each finding's screenshot from the browser's `folder`, which is about to go, into `logDir`. */
export function keepScreenshots(
  findings: readonly Finding[],
  folder: string,
  logDir: string,
): { value: Finding[] } | { problem: string } {
  const taken = (fs.readdirSync(folder, { recursive: true }) as string[]).filter((file) => IMAGE.test(file));
  const value: Finding[] = [];
  for (const [index, finding] of findings.entries()) {
    const file = taken.find((one) => path.basename(one) === path.basename(finding.screenshot));
    if (file === undefined) {
      return { problem: `"${finding.title}" names the screenshot ${finding.screenshot}, which was not taken.` };
    }
    const screenshot = path.join(logDir, `${index + 1}-${slug(finding.title)}${path.extname(file)}`);
    fs.copyFileSync(path.join(folder, file), screenshot);
    value.push({ ...finding, screenshot });
  }
  return { value };
}

/** Adds the pages' console messages and uncaught errors to the browser log. */
export function keepConsole(folder: string, log: string): void {
  for (const name of fs.readdirSync(folder).filter((one) => CONSOLE_LOG.test(one))) {
    fs.appendFileSync(log, `\n${name}\n${fs.readFileSync(path.join(folder, name), 'utf8')}`);
  }
}
