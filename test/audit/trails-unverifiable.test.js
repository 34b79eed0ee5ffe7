import { describe } from 'vitest';
import { testTrails } from '../support/trails.js';

describe('what cannot be verified is an error', () => testTrails('unverifiable'));
