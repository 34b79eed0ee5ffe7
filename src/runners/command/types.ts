import type { ProjectSettings } from '../../config/schema.ts';
import type { Command } from '../../system/process.ts';
import type { Project } from '../types.ts';

interface Settings {
  readonly command: Command;
  /** Without it, standard output may hold either format. */
  readonly report: ProjectSettings['report'];
}

export interface CommandProject extends Project {
  readonly settings: Settings;
}

/** What runs the tests of the tree that is laid. */
export interface TestCommand extends Settings {
  /** The whole environment. Start from `workspace.env`. */
  readonly env: Readonly<Record<string, string>>;
}
