import { describe } from 'vitest';
import which from 'which';
import { conformance } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';
import { GRADLE_PATH, JAVA_EDITS } from './support.js';

describe.runIf(needs('gradle', which.sync('gradle', { path: GRADLE_PATH, nothrow: true })))('Gradle', () =>
  conformance({ name: 'gradle', ...JAVA_EDITS, env: { PATH: GRADLE_PATH } }),
);
