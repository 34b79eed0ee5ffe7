import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../../system/digest.ts';
import { ancestors } from '../../../system/folders.ts';
import type { Host, Project } from '../../types.ts';

/** Where npm, pnpm, Yarn Berry and Yarn classic record what they installed. */
const RECORDS = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-state.yml', '.yarn-integrity'];

/** Node, and the user's installed packages. It goes by content and not by time, so that machines can share results. */
export async function fingerprint({ dir }: Project, host: Host): Promise<string> {
  const installed = ancestors(dir).map((above) => {
    const modules = path.join(host.userRoot, above, 'node_modules');
    if (!existsSync(modules)) return [];
    const records = RECORDS.map((name) => path.join(modules, name)).filter((file) => existsSync(file));
    if (records.length > 0) return records.map((file) => readFileSync(file, 'utf8'));
    return readdirSync(modules).filter((name) => !name.startsWith('.'));
  });
  return digest(process.version, process.platform, process.arch, installed);
}
