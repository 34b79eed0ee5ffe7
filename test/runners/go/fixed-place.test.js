import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { hasSandbox } from '../../support/sandbox.js';
import { openReplay } from '../compiled/support.js';
import { env, hasGo } from './support.js';

const FILES = {
  'go.mod': 'module shop\n\ngo 1.21\n',
  'rate.md': '20',
  'shop_test.go': `package shop

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestRate(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	here, _ := os.Getwd()
	real, _ := filepath.EvalSymlinks(here)
	rate, _ := os.ReadFile(filepath.Join(here, "rate.md"))
	if filepath.Dir(file) != real || here != "/tmp/tdd-checkout/repo" || string(rate) != "20" {
		t.Fail()
	}
}
`,
};

describe.runIf(hasGo && process.platform === 'linux' && (await hasSandbox()))('Go in a sandbox', () => {
  let replay;
  beforeAll(async () => {
    vi.stubEnv('PATH', env.PATH);
    replay = await openReplay(FILES);
  });
  afterAll(() => replay.close());

  it('builds and runs at one real path, whichever the checkout', async () => {
    expect(await replay.after({})).toEqual({ ran: 0, failing: [] });
  });

  it('traces a file that a test opens by that path', async () => {
    expect(await replay.after({ 'rate.md': '21' })).toEqual({ ran: 1, failing: ['.'] });
  });
});
