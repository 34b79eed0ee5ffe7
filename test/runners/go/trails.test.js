import { describe } from 'vitest';
import { testTrails } from '../../support/trails.js';
import { env, hasGo } from './support.js';

describe.runIf(hasGo)('a Go trail', () => testTrails('go', env));
