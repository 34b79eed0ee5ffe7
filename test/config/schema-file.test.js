import { expect, it } from 'vitest';
import { toJsonSchema } from '../../src/config/parse.ts';
import { policySchema } from '../../src/config/schema.ts';

it('publishes the schema of the config (`npx vitest run test/config/schema-file -u` writes it)', async () => {
  await expect(`${JSON.stringify(toJsonSchema(policySchema), null, 2)}\n`).toMatchFileSnapshot('../../schema.json');
});
