import net from 'node:net';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { connectionsSoFar } from '../../src/replay/connections.ts';
import { Running } from '../../src/replay/running.ts';
import { pythonEnv } from '../runners/python/support.js';
import { createRepo } from '../support/repo.js';
import { fee, shopWithCycle, spec } from '../support/shop.js';

const repository = await Repository.open(createRepo().root);
afterAll(() => repository.close());
const empty = await repository.treeOf(null);
const treeWith = (code, notes = '') => empty.with(Object.entries({ 'fee.js': code, 'notes.md': notes }));

const resultWith = (message) => ({
  unit: 'a',
  files: [
    { file: 'a', tests: [{ name: ['t'], status: message ? 'failed' : 'passed', failure: message && { message } }] },
  ],
  trace: { loads: ['fee.js'], reads: [], lists: [], beyond: 'nothing' },
});

/** The unit `a` has run once, making this many connections, and is now running on a second tree. */
async function afterOneRun({ made = 0, room = 2, takesTurns = false } = {}) {
  let connections = 1;
  const running = new Running(
    { runner: 'node-test', dir: '.', settings: { args: [], nodeArgs: [] } },
    { areSealed: true, room: () => room, takesTurns: () => takesTurns },
    () => connections,
  );
  const run = (tree, work, unit = 'a') => running.run([unit], tree, work, () => {});
  await run(treeWith('1'), async () => ((connections += made), [resultWith()]));
  let end;
  void run(treeWith('2'), () => new Promise((resolve) => (end = () => resolve([]))));
  return {
    run,
    end,
    connect: () => connections++,
    waitsOn: (tree, unit = 'a') => running.inTheWayOf(unit, tree).length > 0,
  };
}

describe('a unit that is running in another checkout', () => {
  it('may run beside that once it has been seen to use no network', async () => {
    expect((await afterOneRun()).waitsOn(treeWith('3'))).toBe(false);
  });

  it.each([
    ['it made a connection', { made: 1 }, treeWith('3')],
    ['no core is free', { room: 1 }, treeWith('3')],
    ['that run will serve this tree too', {}, treeWith('2', 'A note.')],
  ])('waits where %s', async (_, options, tree) => expect((await afterOneRun(options)).waitsOn(tree)).toBe(true));
});

describe('a failure beside a run in another checkout', () => {
  /** The results of `b`, and how often it ran. It fails with `message`, and then gives `alone` once `a` has ended. */
  async function failBeside(options, message, alone, usesNetwork = false) {
    const { run, end, connect, waitsOn } = await afterOneRun(options);
    const answers = [resultWith(message), resultWith(alone)];
    const work = async () => {
      if (usesNetwork) connect();
      setTimeout(end);
      return [{ ...answers.shift(), unit: 'b' }];
    };
    const [{ files }] = await run(treeWith('3'), work, 'b');
    void run(treeWith('4'), () => new Promise(() => {}), 'c');
    return { status: files[0].tests[0].status, runs: 2 - answers.length, isSerial: waitsOn(treeWith('5'), 'd') };
  }

  it.each([
    ['it used no network', { takesTurns: true }, false],
    ['the project runs its files side by side', {}, true],
  ])('is kept where %s', async (_, options, usesNetwork) => {
    const expected = { status: 'failed', runs: 1, isSerial: false };
    expect(await failBeside(options, 'expected 1', undefined, usesNetwork)).toEqual(expected);
  });

  it('is kept where it repeats alone', async () => {
    const expected = { status: 'failed', runs: 2, isSerial: false };
    expect(await failBeside({ takesTurns: true }, 'expected 1', 'expected 1', true)).toEqual(expected);
  });

  it.each([
    ['over a port', {}, 'bind: address already in use', false],
    ['over a database', { takesTurns: true }, 'expected 1 row', true],
  ])('%s gives way to the run alone, and ends parallel runs', async (_, options, message, usesNetwork) => {
    const expected = { status: 'passed', runs: 2, isSerial: true };
    expect(await failBeside(options, message, undefined, usesNetwork)).toEqual(expected);
  });
});

async function listening() {
  const server = net.createServer((socket) => socket.end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return server;
}

it.runIf(process.platform === 'linux')('counts a connection on loopback', async () => {
  const [server, before] = [await listening(), connectionsSoFar() ?? 0];
  await new Promise((resolve) => net.connect(server.address().port, '127.0.0.1').on('close', resolve).resume());
  server.close();
  expect(connectionsSoFar()).toBeGreaterThan(before);
});

it('blames no commit for a test that only holds a fixed port', async () => {
  const server = await listening();
  const { port } = server.address();
  server.close();
  const holds = `const server = net.createServer();
  await new Promise((resolve, reject) => server.on('error', reject).listen(${port}, '127.0.0.1', resolve));
  await new Promise((resolve) => setTimeout(resolve, 400));
  server.close();
  assert.equal(fee(3), 6);`;
  const imports = "import net from 'node:net';\nimport { fee } from '../src/fee.js';";
  const repo = shopWithCycle({ 'test/fee.test.js': spec('charges', holds, imports) });
  for (const body of ['Math.min(12, hours * 2)', 'Math.min(12, 2 * hours)']) repo.commit('refactor: swap', fee(body));
  const { verdict, findings } = await repo.audit('--jobs', '4');
  expect({ verdict, findings }).toEqual({ verdict: 'pass', findings: [] });
});

const python = pythonEnv();

it.runIf(python)('blames no test for sharing a database with a file that another checkout runs', async () => {
  Object.entries(python).forEach(([name, value]) => vi.stubEnv(name, value));
  let clients = 0;
  const database = net.createServer((socket) => {
    socket.on('close', () => clients--).resume();
    socket.write(++clients > 1 ? 'busy' : 'free');
  });
  await new Promise((resolve) => database.listen(0, '127.0.0.1', resolve));
  const testOf = (name) => `import socket, time
from ${name} import fee


def test_fee():
    with socket.create_connection(("127.0.0.1", ${database.address().port})) as database:
        assert database.recv(4) == b"free"
        time.sleep(0.5)
    time.sleep(0.1)
    assert fee(3) == 6
`;
  const source = (note) => `def fee(hours):\n    return hours * 2\n# ${note}\n`;
  const repo = createRepo({
    'pyproject.toml': '[project]\nname = "shop"\nversion = "0"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'van.py': source(''),
    'car.py': source(''),
    'tests/test_van.py': testOf('van'),
    'tests/test_car.py': testOf('car'),
  });
  repo.git('switch', '-q', '-c', 'work');
  for (const [step, name] of ['van', 'car', 'van', 'car'].entries()) {
    repo.commit('test: add a note', { [`tests/test_${name}.py`]: `${testOf(name)}# ${step}\n` });
  }
  const { verdict, findings } = await repo.audit('--jobs', '4').finally(() => database.close());
  expect({ verdict, findings }).toEqual({ verdict: 'pass', findings: [] });
});
