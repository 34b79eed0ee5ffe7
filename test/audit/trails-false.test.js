import { describe } from 'vitest';
import { testTrails } from '../support/trails.js';

describe('a false trail is caught', () => testTrails('false'));
