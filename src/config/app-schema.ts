import * as z from 'zod/mini';
import { command, described } from './schema-parts.ts';

export const app = described(
  'The app under test.',
  z.optional(z.strictObject({ start: described('The command that starts it.', command) })),
);
