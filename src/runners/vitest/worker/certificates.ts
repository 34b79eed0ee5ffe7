import { readFileSync } from 'node:fs';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

// Where NODE_EXTRA_CA_CERTS is set, Node 20 parses every root certificate as it starts, which is a quarter of what a
// small test file costs. Later versions wait for the first use of TLS, and these two functions do the same.

const DEFERRED = 'TDD_EXTRA_CA_CERTS';

/** The environment with which the host starts a worker. */
export function deferCertificates(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const { NODE_EXTRA_CA_CERTS, ...rest } = env;
  return NODE_EXTRA_CA_CERTS && process.version.startsWith('v20.') ? { ...rest, [DEFERRED]: NODE_EXTRA_CA_CERTS } : env;
}

/** Puts the variable back, and trusts the same certificates as Node would, in a worker and in its threads. */
export function restoreCertificates(): void {
  const file = process.env[DEFERRED] ?? getEnvironmentData(DEFERRED);
  if (typeof file !== 'string') return;
  delete process.env[DEFERRED];
  process.env.NODE_EXTRA_CA_CERTS = file;
  setEnvironmentData(DEFERRED, file);

  const tls = require('node:tls') as typeof import('node:tls');
  const { createSecureContext } = tls;
  const certificates = read(file);
  tls.createSecureContext = (options) => {
    const secure = createSecureContext(options);
    if (certificates && !options?.ca) (secure.context as { addCACert(pem: Buffer): void }).addCACert(certificates);
    return secure;
  };
}

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    // Node goes on without a file that it cannot read.
    return undefined;
  }
}
