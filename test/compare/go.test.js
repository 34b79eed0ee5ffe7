import fs from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { env, hasGo } from '../runners/go/support.js';
import { createRepo, tempFolder } from '../support/repo.js';
import { compareEdits } from './support.js';

describe.runIf(hasGo)('under go test', () => {
  it('calls the users of a table that init fills', async () => {
    vi.stubEnv('PATH', env.PATH);
    const repo = createRepo({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'rates.go': 'package shop\n\nvar rates = map[bool]int{}\n\nfunc init() { rates[false], rates[true] = 2, 1 }\n',
      'fee.go': 'package shop\n\nfunc Fee(hours int) int { return hours * rates[hours < 0] }\n',
      'fee_test.go': 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) { Fee(3); Fee(-1) }\n',
    });
    const found = await compareEdits(repo, { 'rates.go': ['2, 1', '2, 3'] });
    expect(found.said).toEqual(['Fee(-1) gave -1, and now gives -3']);
  });

  it('compares the methods of plain data', async () => {
    vi.stubEnv('PATH', env.PATH);
    const repo = createRepo({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'fee.go': `package shop

type Cents int64

func (c Cents) IsLarge() bool { return c >= 50 }

type Cart struct{ Total int }

func (c *Cart) Add(n int) { c.Total += min(n, 90) }
`,
      'fee_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) { Cents(3).IsLarge(); (&Cart{Total: 0}).Add(2) }\n',
    });
    const found = await compareEdits(repo, { 'fee.go': (text) => text.replace('>= 50', '> 50').replace('90', '89') });
    expect(found.said).toEqual([
      '(*Cart).Add(&Cart{Total: 0}, 90) left argument 1 as Cart{Total: 90}, and now leaves argument 1 as Cart{Total: 89}',
      'Cents.IsLarge(50) gave true, and now gives false',
    ]);
  });

  it('takes a time for plain data', async () => {
    vi.stubEnv('PATH', env.PATH);
    const day = (number) => `time.Date(2024, 1, ${number}, 0, 0, 0, 0, time.UTC)`;
    const repo = createRepo({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'due.go': 'package shop\n\nimport "time"\n\nfunc IsDue(due, now time.Time) bool { return !now.Before(due) }\n',
      'due_test.go': `package shop\n\nimport "testing"\nimport "time"\n\nfunc TestDue(t *testing.T) { IsDue(${day(1)}, ${day(2)}) }\n`,
    });
    const found = await compareEdits(repo, { 'due.go': ['!now.Before', 'now.After'] });
    expect(found.said).toEqual([
      expect.stringMatching(/^IsDue\((time\.Date\(.*UTC\)), \1\) gave true, and now gives false$/),
    ]);
  });

  it('compares functions of plain data, and bars I/O in any file', async () => {
    vi.stubEnv('PATH', env.PATH);
    const folder = tempFolder();
    const source = `package shop

import "errors"

type Cents int64

type Item struct {
	Pence int
}

func Half(c Cents) Cents { return c / 2 }

func Total(items []Item, extras ...int) (int, error) {
	if len(items) == 0 {
		return 0, errors.New("empty")
	}
	sum := len(extras)
	for _, item := range items {
		sum += item.Pence
	}
	return sum, nil
}

func first(names []string) string {
	switch {
	case len(names) > 1:
		return names[0]
	}
	return names[0]
}

func Save(name string) int {
	if name != "a" {
		touch(name)
	}
	return 1
}
`;
    const repo = createRepo({
      'go.mod': 'module example.com/shop\n\ngo 1.16\n',
      'shop.go': source,
      'disk.go': `package shop\n\nimport "os"\n\nfunc touch(name string) { os.Create("${folder}/" + name) }\n`,
      'shop_test.go': `package shop\n\nimport "testing"\n
func TestCalls(t *testing.T) { Half(10); Total([]Item{{3}}, 1); first([]string{"a"}); Save("a") }\n`,
    });
    const found = await compareEdits(repo, {
      'shop.go': source
        .replace('int64', 'float64')
        .replace('len(items) == 0', 'items == nil')
        .replace('len(names) > 1:\n\t\treturn names[0]', 'len(names) == 0:\n\t\treturn ""')
        .replace('return 1', 'return 2 - 1'),
    });
    expect(found.said).toEqual([
      'Half(1) gave 0, and now gives 0.5',
      'Total([]Item{}, 0) threw error: empty, and now gives 1',
    ]);
    expect(found.ranText('shop.go')).toContain('return names[0]');
    expect(found.reasons.Save).toBe('it does I/O');
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
