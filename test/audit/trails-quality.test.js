import { describe } from 'vitest';
import { testTrails } from '../support/trails.js';

describe('tests must mean something', () => testTrails('quality'));
