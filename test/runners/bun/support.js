import path from 'node:path';
import { globSync } from 'tinyglobby';
import { npmPackages } from '../../support/toolchains.js';

const modules = await npmPackages('bun@1');

/** The program is in the package for this platform, since install scripts are off. */
export const [bun] = modules ? globSync('@oven/*/bin/bun', { cwd: modules, absolute: true }).sort() : [];
export const env = bun && { PATH: `${path.dirname(bun)}${path.delimiter}${process.env.PATH}` };
