import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { digest } from '../../system/digest.ts';
import type { Host } from '../types.ts';

/** Errors are read in English. */
export const ENGLISH_MESSAGES = ['-Duser.language=en'];

/** For a tool that ends within seconds, and not for the tests: the optimising compiler would cost more than it saves. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1'];

/**
 * For the tests. In a short run, the optimising compiler spends as much as all the rest on code that is about to end.
 * These are twenty times its usual thresholds, so code that is really hot is still optimised.
 */
export const LATE_OPTIMISING = [
  '-XX:Tier4InvocationThreshold=100000',
  '-XX:Tier4MinInvocationThreshold=12000',
  '-XX:Tier4CompileThreshold=300000',
  '-XX:Tier4BackEdgeThreshold=800000',
];

/** Options for a JVM or an address, less the passwords in them. */
export function withoutPasswords(text: string): string {
  return text
    .replaceAll(/(?<!\S)-D[\w.]*(password|token|secret)[\w.]*=\S*/gi, '')
    .replaceAll(/(?<=:\/\/)[^\s/@]+@/g, '');
}

export function javaProgram({ env }: Host, name = 'java'): string {
  return env['JAVA_HOME'] ? path.join(env['JAVA_HOME'], 'bin', name) : name;
}

/** Tells one install of Java and a build tool from another without starting either. */
export async function toolchainDigest(tool: string, host: Host): Promise<string> {
  const found = await Promise.all(
    [javaProgram(host), tool].map((name) => which(name, { path: host.env['PATH'], nothrow: true })),
  );
  return digest(found.map((file) => file && [fs.realpathSync(file), fs.statSync(file).mtimeMs]));
}
