import { printInStep } from '../javascript/output.ts';
import { serve } from '../javascript/serve.ts';
import { openHost } from './host/host.ts';
import type { JestHost } from './protocol.ts';

// The other methods exist once the project is open.
const host = {
  async open(settings) {
    const { opened, api } = await openHost(settings);
    Object.assign(host, api);
    return opened;
  },
} as JestHost;

printInStep();
serve(host);
