import path from 'node:path';
import which from 'which';
import { needs, TOOLS } from '../../support/toolchains.js';

export const env = { PATH: `${process.env.PATH}${path.delimiter}${path.join(TOOLS, 'go', 'bin')}` };

export const hasGo = needs('go', which.sync('go', { path: env.PATH, nothrow: true }));
