import { isDeepStrictEqual } from 'node:util';
import { seeded } from './support/history.js';
import { answerOf, killOnce, WAYS } from './support/kill.js';
import { createVictim, SCENES } from './support/victim.js';

/** A run writes the most, so it is killed the most. */
const TURNS = [...Object.keys(SCENES), 'a run', 'a run', 'a run', 'a run'];

/**
 * Kills tdd 100 times, at a seeded share of the time that the command takes, in audits, hooks and runs. One kill in
 * five is under Vitest. BENCH_KILLS=21-40 makes only those kills, and numbers above 100 give further ones.
 */
export default async function (bench) {
  const [first, last = first] = (process.env.BENCH_KILLS ?? '1-100').split('-').map(Number);
  const victims = { 'node:test': createVictim(bench.folder()), vitest: createVictim(bench.folder(), 'vitest') };
  const durations = new Map();
  let faulty = 0;

  for (let number = first; number <= last; number++) {
    const [name, runner] = [TURNS[number % TURNS.length], number % 5 === 0 ? 'vitest' : 'node:test'];
    const [victim, scene, label] = [victims[runner], SCENES[name], `${name}, under ${runner}`];
    if (!durations.has(label)) durations.set(label, await timeUndisturbed(victim, scene));
    const way = WAYS[number % WAYS.length];
    const milliseconds = (durations.get(label) * seeded(number)(1000)) / 1000;
    const faults = await killOnce(victim, scene, { ...way, milliseconds });
    for (const fault of faults)
      console.log(`  ${number}: ${way.signal}${way.group ? ' to the group' : ''} in ${label}: ${fault}`);
    faulty += Number(faults.length > 0);
  }
  bench.figure(`of ${last - first + 1} kills, those that showed a fault`, faulty, { unit: '', atMost: 0 });
}

async function timeUndisturbed(victim, scene) {
  victim.setUp(scene);
  const started = performance.now();
  const answer = await answerOf(victim, scene);
  if (!isDeepStrictEqual(answer, scene.right)) throw new Error(`With no kill, the answer is ${answer.join(', ')}`);
  return performance.now() - started;
}
