import type { ProjectSettings } from '../../config/schema.ts';
import type { Command } from '../../system/process.ts';
import type { Project } from '../types.ts';

export interface CommandProject extends Project {
  readonly settings: {
    readonly command: Command;
    /** Without it, standard output may hold either format. */
    readonly report: ProjectSettings['report'];
  };
}
