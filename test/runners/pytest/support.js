import fs from 'node:fs';
import path from 'node:path';
import { needs, TOOLS } from '../../support/toolchains.js';

/** The variables that put one of the environments from .ci/install/python.sh first, or undefined without it. */
export function pythonEnv(name = 'python') {
  const bin = path.join(TOOLS, name, 'bin');
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, VIRTUAL_ENV: '', CONDA_PREFIX: '' };
  return needs(`pytest (${name})`, fs.existsSync(path.join(bin, 'pytest'))) ? env : undefined;
}
