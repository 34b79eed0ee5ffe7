// npm run bench [-- NAME...]: runs the benchmarks in this folder. With no name, the audit's.
import fs from 'node:fs';
import os from 'node:os';
import { createBench } from './support/bench.js';

const known = fs
  .readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.js') && file !== 'run.js')
  .map((file) => file.slice(0, -'.js'.length));
const asked = process.argv.slice(2);
const names = asked.includes('all') ? known : asked.length > 0 ? asked : ['audit'];
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(' or ')}. Use all, or some of: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(`${os.availableParallelism()} cores, ${os.cpus()[0].model}, ${process.platform}, Node ${process.version}`);
for (const name of names) {
  console.log(`\n${name}`);
  const bench = createBench();
  try {
    await (await import(`./${name}.js`)).default(bench);
  } finally {
    bench.cleanUp();
  }
}
