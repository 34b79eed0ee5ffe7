import { describe } from 'vitest';
import { testTrails } from '../support/trails.js';

describe('honest work passes', () => testTrails('honest'));
