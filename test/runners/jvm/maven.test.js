import { describe } from 'vitest';
import { conformance } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';
import { JAVA_EDITS } from './support.js';

describe.runIf(needs('mvn'))('Maven', () => conformance({ name: 'maven', ...JAVA_EDITS }));
