import type { Adapter, Edit } from '../adapter.ts';
import { driver } from './driver.ts';
import { importedFiles, loadedBy } from './imports.ts';
import { answering, recording } from './instrument.ts';
import { spelling } from './spelling.ts';
import { readStructure } from './structure.ts';

export const adapter: Adapter = {
  language: 'javascript',
  sharesPrivateNames: false,
  read: readStructure,
  importedFiles,
  loadedBy,
  record: async ({ files, session }) => files.map((source) => [source.file, recording(source, session)]),
  answer: async (probe, job, host) => [
    ...probe.files.map((source): Edit => [source.file, answering(source, probe.session)]),
    // Mocha's files share what they set up, and its driver shuts their tests out by itself.
    ...(probe.project.runner === 'mocha' ? [] : host.neighbours.map((file): Edit => [file, ''])),
    [host.file, await driver(probe, job, host)],
  ],
  spelling,
};
