import fs from 'node:fs';
import path from 'node:path';
import { needs, TOOLS } from './toolchains.js';

const own = Number.parseInt(process.versions.node, 10);

/** The versions of Node at hand, each with the variables that put it first on PATH. */
export const NODES = [
  { major: own, bin: path.dirname(process.execPath) },
  ...[22, 24]
    .map((major) => ({ major, bin: path.join(TOOLS, `node${major}`, 'bin') }))
    .filter(({ major, bin }) => major !== own && needs(`Node ${major}`, fs.existsSync(bin))),
].map(({ major, bin }) => ({ major, env: { PATH: `${bin}${path.delimiter}${process.env.PATH}` } }));
