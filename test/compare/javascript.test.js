import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/compare/index.ts';
import { createRepo, NODE_PROJECT, tempFolder } from '../support/repo.js';
import { copyModules, needs, npmPackages } from '../support/toolchains.js';
import { compareEdits } from './support.js';

/** A project whose one test runs `calls`, with every file of `sources` imported under its own name. */
function nodeProject(sources, calls) {
  const imports = Object.keys(sources).map((file) => `import * as ${file.replace('.js', '')} from './${file}';`);
  const test = `import { test } from 'node:test';\n${imports.join('\n')}\ntest('calls', async () => {\n${calls}\n});\n`;
  return createRepo({ ...NODE_PROJECT, ...sources, 'shop.test.js': test });
}

describe('under node:test', () => {
  it.each([
    ['fee', 'fee(3); fee(30);', 'fee(9)'],
    ['{ fee }', 'fee.fee(3); fee.fee(30);', 'fee.fee(9)'],
  ])('calls what a wrapped module exports as %s', async (exported, calls, call) => {
    const repo = createRepo({
      'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
      'fee.js': `(function (root, make) {
        if (typeof module === 'object') module.exports = make();
        else root.fee = make();
      })(this, function () {
        function fee(hours) { return hours * (hours > 8 ? 1 : 2); }
        return ${exported};
      })`,
      'fee.test.js': `const fee = require('./fee.js');\nrequire('node:test')('calls', () => { ${calls} });\n`,
    });
    const found = await compareEdits(repo, { 'fee.js': ['> 8', '> 9'] });
    expect(found.said).toEqual([`${call} gave 9, and now gives 18`]);
  });

  it('calls the users of a table that is filled as its file loads', async () => {
    const source = `const RATES = {};
      for (const [name, rate] of [['day', 2], ['night', 1]]) RATES[name] = rate;
      export const fee = (hours) => hours * RATES[hours > 8 ? 'night' : 'day'];`;
    const repo = nodeProject({ 'shop.js': source }, 'shop.fee(3);');
    const found = await compareEdits(repo, { 'shop.js': ["'night', 1", "'night', 3"] });
    expect(found.said).toEqual(['fee(9) gave 9, and now gives 27']);
  });

  it.each([`'2024-01-15'`, `new Date('2024-01-15')`])('tries the end of a month in place of %s', async (date) => {
    const source = `export function next(date) {
      const now = new Date(date);
      const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
      const last = new Date(Date.UTC(year, month + 2, 0)).getUTCDate();
      return new Date(Date.UTC(year, month + 1, Math.min(now.getUTCDate(), last))).toISOString();
    }`;
    const repo = nodeProject({ 'bill.js': source }, `bill.next(${date});`);
    const found = await compareEdits(repo, { 'bill.js': ['Math.min(now.getUTCDate(), last)', 'now.getUTCDate()'] });
    expect(found.said).toEqual([expect.stringMatching(/gave "\d+-02-2[89]T.*now gives "\d+-03-0/)]);
  });

  it('shows the part of a long result that differs', async () => {
    const source = `export const rows = () => Array.from({ length: 200 }, (_, row) => (row > 150 ? 'late' : 'early'));`;
    const found = await compareEdits(nodeProject({ 'list.js': source }, 'list.rows();'), {
      'list.js': ['> 150', '> 151'],
    });
    expect(found.said).toEqual([
      expect.stringMatching(/gave …[^…]*"early", "late"[^…]*…, and now gives …[^…]*"early", "late"/),
    ]);
  });

  it('keeps the one call among a thousand that goes through the change', async () => {
    const source = `const RULES = { half: (n) => n / 2, cap: (n) => (n < 50 ? n : 0) };
      const apply = (key, n) => RULES[Object.keys(RULES)[key % 9973 === 4242 - 1001 ? 1 : 0]](n);
      export const price = (key, n) => apply(key, n);`;
    const calls = 'for (let n = 0; n < 1000; n++) rules.price(n === 901 ? 3241 : 5000 + n, 7);';
    const found = await compareEdits(nodeProject({ 'rules.js': source }, calls), { 'rules.js': ['< 50', '<= 50'] });
    expect(found.said).toEqual(['price(3241, 50) gave 0, and now gives 50']);
  });

  it('compares the results of an object that is too large to compare itself', async () => {
    const source = `export class Table {
      constructor() { this.rows = Array.from({ length: 9000 }, (_, index) => index); }
      below(limit) { return this.rows.filter((row) => row < limit).length; }
    }`;
    const repo = nodeProject({ 'table.js': source }, 'new table.Table().below(3);');
    const found = await compareEdits(repo, { 'table.js': ['row < limit', 'row <= limit'] });
    expect(found.said).toEqual(['new Table().below(0) gave 0, and now gives 1']);
  });

  it('rebuilds an object that took a hundred calls to make', async () => {
    const source = `export class Shelf {
      constructor() { this.sizes = []; }
      add(size) { this.sizes.push(size); }
      close() { this.closed = true; }
      below(limit) { return this.closed ? this.sizes.filter((size) => size < limit).length : 0; }
    }`;
    const calls =
      'const one = new shelf.Shelf(); for (let n = 0; n < 100; n++) one.add(n); one.close(); one.below(0.5);';
    const found = await compareEdits(nodeProject({ 'shelf.js': source }, calls), {
      'shelf.js': ['< limit', '<= limit'],
    });
    expect(found.said).toEqual([
      expect.stringMatching(/^.{0,200}close\(\); shelf\.below\(.+\) gave \d, and now gives \d$/),
    ]);
  });

  it('takes the start of a list that is too long to record', async () => {
    const repo = nodeProject(
      { 'prices.js': 'export const top = (items) => Math.max(...items.map((item) => item.price));' },
      'prices.top(Array.from({ length: 9000 }, (_, index) => ({ price: index + 1 })));',
    );
    const found = await compareEdits(repo, { 'prices.js': ['Math.max(...', 'Math.max(0, ...'] });
    expect(found.said).toEqual(['top([]) gave -Infinity, and now gives 0']);
  });

  it('shows the smallest input for each function that differs, and keeps the answer', async () => {
    const repo = nodeProject(
      {
        'delivery.js': 'export function delivery(pounds) {\n  return pounds >= 50 ? 0 : 4;\n}\n',
        'account.js': `export const withdraw = (balance, amount) => {
          if (amount > balance) throw new RangeError('insufficient funds');
          return balance - amount;
        };`,
        'names.js': `const tidy = (name) => name.trim();
          export async function greet({ name }) {
            await new Promise((resolve) => setTimeout(resolve, 5));
            return 'Hi ' + tidy(name);
          }`,
        'order.js': 'export function lowest(prices) { return [...prices].sort()[0]; }',
        'rate.js': 'export const RATE = 2;',
        'fine.js': "import { RATE } from './rate.js';\nexport default (days) => days * RATE;",
      },
      `delivery.delivery(20); account.withdraw(100, 30); await names.greet({ name: 'Ann' });
       order.lowest([1, 2]); fine.default(7);`,
    );
    const found = await compareEdits(repo, {
      'delivery.js': 'const FREE = 40;\nexport function delivery(pounds) {\n  return pounds >= FREE ? 0 : 4;\n}\n',
      'account.js': 'export const withdraw = (balance, amount) => balance - amount;',
      'names.js': ['name.trim()', 'name'],
      'order.js': ['[...prices]', 'prices'],
      'rate.js': ['2', '3'],
    });
    expect(found.said).toEqual([
      'delivery(40) gave 4, and now gives 0',
      'fine(1) gave 2, and now gives 3',
      'greet({ name: " " }) gave "Hi ", and now gives "Hi  "',
      'lowest([1, 0]) left argument 1 as [1, 0], and now leaves argument 1 as [0, 1]',
      'withdraw(0, 1) threw RangeError: insufficient funds, and now gives -1',
    ]);
    expect(found.notCompared).toEqual([]);

    const { ran } = found.replay.stats;
    expect((await compare(found.replay, found.request)).differences).toEqual(found.differences);
    expect(found.replay.stats.ran).toBe(ran);
  });

  it('tries what a changed pattern matches, an option that no test sets, and one more key', async () => {
    const repo = nodeProject(
      {
        'amount.js': 'export const isAmount = (text) => /^\\d+(\\.\\d+)?$/.test(text);',
        'quote.js': `export function quote(text, options = {}) {
          if (!options.single) return '"' + text + '"';
          return "'" + text + "'";
        }`,
        'list.js': "export const list = (prices) => Object.keys(prices).join(', ');",
      },
      "amount.isAmount('12'); quote.quote('a'); list.list({ tea: 1 });",
    );
    const found = await compareEdits(repo, {
      'amount.js': [')?$', ')?([Ee][+-]\\d{2})?$'],
      'quote.js': [`"'" + text`, '"`" + text'],
      'list.js': ["', '", "'; '"],
    });
    expect(found.said).toEqual([
      expect.stringMatching(/^isAmount\("\d[Ee][+-]\d\d"\) gave false, and now gives true$/),
      expect.stringMatching(/^list\(\{ tea: \d, (\w+): \d \}\) gave "tea, \1", and now gives "tea; \1"$/),
      expect.stringContaining('quote("", { single: true }) gave'),
    ]);
  });

  it('tries the types that the code tests for, and the options that it reads', async () => {
    const repo = nodeProject(
      {
        'label.js': `export function label(item) {
          const { name } = item;
          return name === null ? 'none' : 'a ' + name;
        }`,
        'rule.js': "export function rule(style) { style.width = style.width || 3; return '-'.repeat(style.width); }",
        'tags.js': 'export const tags = (names) => String(names);',
        'list.js': `const glued = (words, { glue = ',' }) => words.join(glue);
          export function list(words, options) { options = options || {}; return glued(words, options); }`,
        'cut.js': `export class Cut {
          constructor(options = {}) { this.options = { ...options }; }
          of(text) { return text.slice(0, this.options.most ?? 99); }
        }`,
      },
      `label.label({ name: 'tea' }); tags.tags('a'); rule.rule({}); list.list(['a', 'b']); new cut.Cut().of('tea');`,
    );
    const found = await compareEdits(repo, {
      'label.js': ["'none'", "''"],
      'rule.js': ['repeat(style.width)', 'repeat(Math.min(style.width, 5))'],
      'tags.js': ['String(names)', '(Array.isArray(names) ? `[${names}]` : names)'],
      'list.js': ['join(glue)', "join(glue || ',')"],
      'cut.js': ['??', '||'],
    });
    expect(found.said).toEqual([
      'label({ name: null }) gave "none", and now gives ""',
      expect.stringMatching(/^list\(.*\{ glue: "" \}\) gave/),
      expect.stringMatching(/^new Cut\(\{ most: 0 \}\)\.of\("."\) gave "", and now gives "."$/),
      'rule({ width: 6 }) gave "------", and now gives "-----"',
      'tags([]) gave "", and now gives "[]"',
    ]);
  });

  it('gives a function no type and no option that is not meant for it', async () => {
    const repo = nodeProject(
      {
        'initial.js': `const isEmpty = (value) => (Array.isArray(value) ? value.length === 0 : !value);
          export const count = (items) => (isEmpty(items) ? 0 : items.length);
          export const initial = (name) => (isEmpty(name) ? '' : name.slice(0, 1));`,
        'digits.js': `export function digits(text) {
          text = String(text).match(/\\d+/);
          return text === null ? '' : text[0];
        }`,
        'tag.js':
          'export const tag = (name, { size } = {}) => (size === undefined ? name : size > 0 ? `${name}:${size}` : name);',
        'visit.js': `export function visit(node) {
          if (node.seen) return 0;
          node.seen = true;
          const { size } = node;
          delete node.seen;
          return size;
        }`,
      },
      "initial.count([1]); initial.initial('Ann'); digits.digits('a1'); tag.tag('a'); visit.visit({ size: 1 });",
    );
    const found = await compareEdits(repo, {
      'initial.js': ['name.slice(0, 1)', 'name.charAt(0)'],
      'digits.js': ['String(text)', 'text'],
      'tag.js': ['size > 0 ? `${name}:${size}` : name', 'size <= 0 ? name : `${name}:${size}`'],
      'visit.js': 'export function visit(node) { return node.size; }',
    });
    expect(found.said).toEqual([]);
  });

  it('builds objects through their constructors, factories and methods', async () => {
    const repo = nodeProject(
      {
        'cart.js': `export class Cart {
          #prices = [];
          add(price) { this.#prices.push(price); }
          get total() { return this.#prices.reduce((sum, price) => sum + price, 0); }
        }`,
        'product.js': `export class Product {
          constructor(pence) { this.pence = pence; }
          refundable() { return this.pence > 0; }
          mayApprove(pounds) { return pounds <= 100; }
        }`,
        'gift.js': `import { Product } from './product.js';
          export class Gift extends Product { refundable() { return false; } }
          export class Manager extends Product {}`,
        'counter.js': 'export function counter() { let n = 0; return { add(by) { n += by; return n; } }; }',
      },
      `const basket = new cart.Cart(); basket.add(3); basket.add(4); basket.total;
       new gift.Gift(500); new gift.Manager(0).mayApprove(50); counter.counter().add(2);`,
    );
    const found = await compareEdits(repo, {
      'cart.js': ['push(price)', 'push(Math.min(price, 90))'],
      'gift.js': `import { Product } from './product.js';
        export class Gift extends Product {}
        export class Manager extends Product { mayApprove() { return true; } }`,
      'counter.js': ['n += by', 'n += Math.abs(by)'],
    });
    expect(found.said).toEqual([
      'const cart = new Cart(); cart.add(91); cart.total gave 91, and now gives 90',
      'counter().add(-1) gave -1, and now gives 1',
      'new Gift(1).refundable() gave false, and now gives true',
      'new Manager(0).mayApprove(101) gave false, and now gives true',
    ]);
  });

  it('finds no difference in honest refactors, and says which branches ran', async () => {
    const repo = nodeProject(
      {
        'tax.js':
          "export function gross(net, kind) { const rate = kind === 'food' ? 5 : 20; return net + (net * rate) / 100; }",
        'stock.js': `export class Stock {
          constructor() { this.items = []; }
          add(name) { if (!this.items.includes(name)) this.items.push(name); return this; }
          count() { return this.items.length; }
        }`,
        'first.js': 'export const first = (names) => names[0].trim();',
        'guards.js': `export function share(sum, people) {
          if (sum < 0) throw new Error('a debt');
          if (people < 1) throw new Error('nobody');
          return sum / people;
        }`,
        'old.js': 'export const twice = (n) => n * 2;',
      },
      "tax.gross(1.5, 'toys'); new stock.Stock().add('tea').count(); first.first(['a']); old.twice(2); guards.share(4, 2);",
    );
    const found = await compareEdits(repo, {
      'tax.js': `export function gross(net, kind) { console.log(new Date(), net); return net * (1 + rateOf(kind) / 100); }
        function rateOf(kind) {
          if (globalThis.never) return 'unreached';
          return kind === 'food' ? 5 : 20;
        }`,
      'stock.js': `export class Stock {
        items = new Set();
        add(name) { this.items.add(name); return this; }
        count() { return this.items.size; }
      }`,
      'first.js': "export const first = (names) => names[0]?.trim() ?? '';",
      'guards.js': `export function share(sum, people) {
        if (people < 1) throw new Error('nobody');
        if (sum < 0) throw new Error('a debt');
        return sum / people;
      }`,
      'old.js': "export { twice } from './moved.js';",
      'moved.js': 'export function twice(n) { return n + n; }',
    });
    expect(found.said).toEqual([]);
    expect(found.calls).toBeGreaterThan(100);
    expect(found.ranText('tax.js')).toContain("'food' ? 5 : 20");
    expect(found.ranText('tax.js')).not.toContain('unreached');
    expect(found.ranText('moved.js')).toContain('n + n');
    expect(found.reasons).toEqual({
      rateOf: 'no comparable call reached line 3',
      first: 'no comparable call reached line 1',
    });
  });

  it('varies a second time to reach a branch inside others', async () => {
    const source = `export function perk(role, years, town, grade) {
      if (role !== 'staff') return 0;
      if (years !== 25) return 1;
      return town === 'Hull' && grade === 8 ? 2 : 3;
    }`;
    const repo = nodeProject({ 'perk.js': source }, "perk.perk('guest', 1, 'York', 1);");
    const found = await compareEdits(repo, { 'perk.js': ['? 2', '? 4'] });
    expect(found.said).toEqual(['perk("staff", 25, "Hull", 8) gave 2, and now gives 4']);
  });

  it('follows a rename, and tries fractions where the rounding changed', async () => {
    const repo = nodeProject(
      { 'fee.js': 'export const fee = (hours) => Math.ceil(hours) * 2;', 'tip.js': 'export const tip = (n) => n + 1;' },
      'fee.fee(3); tip.tip(3);',
    );
    const found = await compareEdits(repo, {
      'fee.js': 'export const charge = (hours) => 2 * Math.floor(hours);',
      'tip.js': 'export const label = (n) => `No. ${n}`;',
      'shop.test.js': ['fee.fee(3); tip.tip(3)', 'fee.charge(3); tip.label(3)'],
    });
    expect(found.differences.map(({ name }) => name)).toEqual(['charge']);
    expect(found.reasons).toEqual({ label: 'it has a new signature' });
  });

  it('sees the fields of an error, a large limit, and past a new signature or a test double', async () => {
    const repo = nodeProject(
      {
        'gate.js': `export function admit(isStaff) {
          if (!isStaff) throw Object.assign(new Error('refused'), { status: 403 });
        }
        export class Account { constructor() { this.isAdmin = false; } }`,
        'age.js': 'const DAY = 24 * 3600 * 1000;\nconst LIMIT = 7 * DAY;\nexport const isStale = (ms) => ms > LIMIT;',
        'price.js': `export function quote(n) { return Promise.resolve(n >= 50 ? 0 : 4); }
          export const gross = (net) => net * 2;
          export const fee = (base, extra) => base * 2 + extra;`,
        'club.js': `export const perk = async (repo) => ((await repo.orders(1)) >= 3 ? 5 : 0);
          export const pay = (bank, pence) => bank.charge(pence) && 'paid';`,
      },
      `gate.admit(true); new gate.Account(); age.isStale(1); await price.quote(1); price.gross(1); price.fee(3, 3);
       const count = 10; await club.perk({ orders: async (id) => count + id });
       club.pay(new (class FakeBank { charge(pence) { return this.isOpen ?? true; } })(), 5);`,
    );
    const swapped = await compareEdits(repo, {
      'gate.js': repo.read('gate.js').replace('403', '500').replace('false', 'true'),
      'age.js': ['7 *', '30 *'],
      'price.js': repo
        .read('price.js')
        .replace('function quote(n) { return Promise.resolve(n >= 50', 'async function quote(n) { return (n >= 70')
        .replace('base, extra', 'extra, base'),
      'club.js': repo.read('club.js').replace('>= 3', '>= 6').replace('charge(pence)', 'charge(pence + 20)'),
    });
    expect(swapped.said).toEqual([
      'admit(false) threw Error: refused (status 403), and now throws Error: refused (status 500)',
      'fee(1, 0) gave 2, and now gives 1',
      'isStale(604800001) gave true, and now gives false',
      'new Account() gave Account { isAdmin: false }, and now gives Account { isAdmin: true }',
      'pay({ charge: () => true }, 0) called charge(0), and now calls charge(20)',
      'perk({ orders: async () => 3 }) gave 5, and now gives 0',
      'quote(50) gave 0, and now gives 4',
    ]);

    const injected = await compareEdits(repo, {
      'price.js': ['(net) => net * 2', '(net, rate = 3) => net * rate'],
      'shop.test.js': ['gross(1)', 'gross(1, 2)'],
    });
    expect(injected.said).toEqual(['gross(1) gave 2, and now gives 3']);
  });

  it('claims no difference where a double is used in a new way, or a field holds its state anew', async () => {
    const repo = nodeProject(
      {
        'users.js': `export function rename(repo, name) { repo.save(name); return name; }
          export const mayPay = (repo, pence) => repo.isMember() && pence > 0;
          export class Purse { constructor(n) { this.held = n; } pounds() { return this.held; } }
          export const gross = (net) => net * 2;`,
      },
      `let kept; const repo = { save(name) { kept = name; }, load: () => kept, isMember: () => true };
       users.rename(repo, 'Ann'); users.mayPay(repo, 1); new users.Purse(1).pounds(); users.gross(1);`,
    );
    const found = await compareEdits(repo, {
      'users.js': `export function rename(repo, name) { repo.save(name); return repo.load(); }
        export const mayPay = (repo, pence) => pence > 0 && repo.isMember();
        export class Purse { constructor(n) { this.held = n * 100; } pounds() { return this.held / 100; } }
        export const gross = (net, rate = 2) => net * rate;`,
      'shop.test.js': ['gross(1)', 'gross(1, 5)'],
    });
    expect(found.said).toEqual([]);
    expect(found.reasons).toEqual({ rename: 'it uses a test double in a new way' });
  });

  it('guesses arguments where no test calls, and claims a difference only if it is sure of them', async () => {
    const repo = nodeProject(
      {
        'access.js': `export const mayView = (user) => user.role !== 'guest';
          export const mayDelete = (user) => user.role === 'admin';`,
      },
      "access.mayView({ role: 'guest' });",
    );
    const changed = await compareEdits(repo, { 'access.js': ["user.role === 'admin'", 'mayView(user)'] });
    expect(changed).toMatchObject({ said: [], reasons: { mayDelete: expect.stringContaining('guessed') } });
    expect(changed.ranText('access.js')).not.toContain('mayView(user)');

    const kept = await compareEdits(repo, { 'access.js': ['mayView(user)', "!(user.role === 'guest')"] });
    expect(kept).toMatchObject({ said: [], notCompared: [] });
    expect(kept.ranText('access.js')).toContain("!(user.role === 'guest')");
  });

  it('names what cannot be compared, and lets no varied call do harm', async () => {
    const folder = tempFolder();
    const repo = nodeProject(
      {
        'disk.js': `import { writeFileSync } from 'node:fs';
          export function save(name) { if (name !== 'a') writeFileSync('${folder}/' + name, ''); return 1; }
          export function stamp(name) { writeFileSync(name, ''); return 1; }`,
        'chance.js': 'export const roll = (n) => Math.random() * n;\nexport const age = (born) => Date.now() - born;',
        'till.js': `export class Till {
          async total(pence) { await null; return pence + this.fee(pence); }
          fee(pence) { return pence / 10; }
        }`,
        'loop.js': 'export function steps(n) { let count = 0; while (n !== 0) { n -= 2; count++; } return count; }',
        'quote.js': `export const quote = (pence, quantity) => pence * quantity;
          export const page = (item) => 'From ' + quote(item.pence, 1);
          export const nameOf = (id) => 'user' + id;
          export const fee = (pence) => pence / 10;`,
      },
      `disk.save('a'); disk.stamp('b'); chance.roll(6); chance.age(5); loop.steps(4); await new till.Till().total(10);
       quote.quote(1, 2); quote.page({ pence: 3 }); quote.nameOf(1); quote.fee(20);`,
    );
    const found = await compareEdits(repo, {
      'disk.js': repo.read('disk.js').replaceAll('return 1', 'return 2 - 1'),
      'chance.js': 'export const roll = (n) => n * Math.random();\nexport const age = (born) => -born + Date.now();',
      'till.js': repo.read('till.js').replace('pence + this', 'this').replace('pence / 10', 'pence * 1.1'),
      'loop.js': ['count++', 'count += 1'],
      'quote.js': `export const quote = ({ pence, quantity }) => pence * quantity;
        export const page = (item) => 'From ' + quote({ pence: item.pence, quantity: 1 });
        export const nameOf = async (id) => 'user' + id;
        export const fee = (order) => order.pence / 10;`,
      'shop.test.js': repo
        .read('shop.test.js')
        .replace('quote(1, 2)', 'quote({ pence: 1, quantity: 2 })')
        .replace('fee(20)', 'fee({ pence: 20 })'),
    });
    expect(found.said).toEqual([]);
    expect(found.reasons).toEqual({
      save: 'it does I/O',
      stamp: 'it does I/O',
      roll: 'it gives different answers to the same call',
      age: 'it gives different answers to the same call',
      nameOf: 'it has a new signature',
      fee: expect.any(String),
    });
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});

const registry = await npmPackages('vitest@4', 'vite@7');

describe.runIf(needs('the npm registry', registry ?? false))('under other runners', () => {
  async function project(packages, manifest, files) {
    const repo = createRepo({ 'package.json': JSON.stringify(manifest), ...files });
    await copyModules(await npmPackages(...packages), repo.root);
    return repo;
  }

  it('compares TypeScript under Vitest, past a mock, and within an enum and a union', async () => {
    const repo = await project(
      ['vitest@4', 'vite@7'],
      { type: 'module', scripts: { test: 'vitest run' }, devDependencies: { vitest: '^4' } },
      {
        'tax.ts': 'export const tax = (pence: number): number => pence * 0.2;',
        'types.ts': 'export enum Size { Small, Large }',
        'tier.ts': 'export enum Tier { Basic = 5, Silver, Gold }',
        'bill.ts': `import './tier';
          import { tax } from './tax';
          import type { Size } from './types';
          export const box = (size: Size) => (size === 0 ? 1 : 2);
          export function bill(pence: number): number { return pence + tax(pence); }
          export class Rates {
            constructor(private base: number) {}
            of(kind: 'food' | 'toys') { return kind === 'food' ? this.base : 20; }
          }`,
        'bill.test.ts': `import { it, vi } from 'vitest';
          import { bill, box, Rates } from './bill';
          vi.mock('./tax', () => ({ tax: () => 20 }));
          it('bills', () => { bill(100); box(0); box(1); new Rates(5).of('food'); });`,
      },
    );
    const found = await compareEdits(repo, {
      'tax.ts': ['0.2', '0.25'],
      'tier.ts': ['Silver, Gold', 'Gold, Silver'],
      'bill.ts': repo
        .read('bill.ts')
        .replace("kind === 'food' ? this.base : 20", '{ food: this.base, toys: 20 }[kind]')
        .replace('(size === 0 ? 1 : 2)', '[1, 2][size]'),
    });
    expect(found.said).toEqual(['Tier.Gold was 7, and now is 6', 'tax(1) gave 0.2, and now gives 0.25']);
    expect(found.notCompared.filter(({ file }) => file !== 'tier.ts')).toEqual([]);
  });

  it.each([
    ['jest', 'jest@30'],
    ['mocha', 'mocha@11'],
  ])('compares CommonJS under %s', async (runner, spec) => {
    const repo = await project(
      [spec],
      { scripts: { test: runner }, devDependencies: { [runner]: '*' } },
      {
        'shop.js': `function total(prices) { return prices.reduce((sum, price) => sum + price); }
          module.exports = { total, async check(age) { if (age < 18) throw new TypeError('too young'); } };`,
        'test/shop.test.js': `const { total, check } = require('../shop');
          it('runs', async () => { total([1, 2]); await check(30); });`,
      },
    );
    const found = await compareEdits(repo, {
      'shop.js': repo.read('shop.js').replace('+ price)', '+ price, 0)').replace('< 18', '<= 18'),
    });
    expect(found.said).toEqual(['shop.check(18) gave undefined, and now throws TypeError: too young']);
    expect(found.notCompared).toEqual([]);
  });

  it.each([
    ['ava', 'ava@6', 'mjs'],
    ['ava', 'ava@6', 'cjs'],
    ['tape', 'tape@5', 'cjs'],
  ])('compares under %s (%s), in a test file that ends in %s', async (runner, spec, ending) => {
    const load = (name, from) =>
      ending === 'mjs' ? `import ${name} from '${from}';` : `const ${name} = require('${from}');`;
    const test = (title, body) =>
      `${load('test', runner)}\n${load('shop', '../shop.js')}\ntest('${title}', async (t) => { ${body}; t.pass(); });`;
    const repo = await project(
      [spec],
      { scripts: { test: `${runner} test/*.${ending}` }, devDependencies: { [runner]: '*' } },
      {
        'shop.js': 'exports.delivery = (pounds) => (pounds >= 50 ? 0 : 4);',
        [`test/a.${ending}`]: test('charges', 'shop.delivery(20)'),
        [`test/b.${ending}`]: test('gives', 'shop.delivery(80)'),
      },
    );
    const found = await compareEdits(repo, { 'shop.js': ['50', '40'] });
    expect(found.said).toEqual(['delivery(40) gave 4, and now gives 0']);
  });

  it('calls the users in other files, under a runner that traces nothing', async () => {
    const repo = await project(
      ['tape@5'],
      { main: 'lib/shop.js', scripts: { test: 'tape test/*.js' }, devDependencies: { tape: '*' } },
      {
        'lib/limits.js': 'exports.FREE_FROM = 50;',
        'lib/shop.js':
          "const { FREE_FROM } = require('./limits');\nexports.delivery = (n) => (n >= FREE_FROM ? 0 : 4);",
        'test/a.js': "const shop = require('..');\nrequire('tape')('a', async (t) => t.equal(shop.delivery(20), 4));",
      },
    );
    const found = await compareEdits(repo, { 'lib/limits.js': ['50', '40'] });
    expect(found.said).toEqual(['delivery(40) gave 4, and now gives 0']);
  });

  it('finds the one test file that calls the code, under a Jest that measures no coverage', async () => {
    const others = [...'abcdefghij'].map((name) => [
      `test/${name}.test.js`,
      `// ${name.repeat(400)}\nit('passes', () => {});`,
    ]);
    const repo = await project(
      ['jest@26'],
      { scripts: { test: 'jest' }, devDependencies: { jest: '*' }, jest: { testEnvironment: 'node' } },
      {
        ...Object.fromEntries(others),
        'shop.js': 'exports.delivery = (pounds) => (pounds >= 50 ? 0 : 4);',
        'test/z.test.js': "it('delivers', () => { require('../shop').delivery(20); });",
      },
    );
    const found = await compareEdits(repo, { 'shop.js': ['50', '40'] });
    expect(found.said).toEqual([expect.stringContaining('delivery(40) gave 4, and now gives 0')]);
  });
});
