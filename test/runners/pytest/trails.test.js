import { describe } from 'vitest';
import { testTrails } from '../../support/trails.js';
import { pythonEnv } from './support.js';

const env = pythonEnv();

describe.runIf(env)('a pytest trail', () => testTrails('pytest', env));
