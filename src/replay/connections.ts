import fs from 'node:fs';

/** Linux counts these for the whole machine. */
const COUNTERS = { Tcp: ['ActiveOpens', 'PassiveOpens'], Udp: ['OutDatagrams'] };

/**
 * How much the machine has used the network so far, loopback included. Where it is the same before and after a run, the
 * run reached no server and no database. Undefined where the system does not say.
 */
export function connectionsSoFar(): number | undefined {
  if (!fs.existsSync('/proc/net/snmp')) return undefined;
  const rows = fs
    .readFileSync('/proc/net/snmp', 'utf8')
    .split('\n')
    .map((line) => line.split(' '));
  const counts = Object.entries(COUNTERS).flatMap(([protocol, wanted]) => {
    const [names = [], values = []] = rows.filter(([label]) => label === `${protocol}:`);
    return wanted.map((name) => Number(values[names.indexOf(name)]));
  });
  const total = counts.reduce((sum, count) => sum + count, 0);
  // A kernel that only pretends to count, as some sandboxes have, gives zeros.
  return total > 0 ? total : undefined;
}
