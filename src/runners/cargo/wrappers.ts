import path from 'node:path';
import { readInside, writeInside } from '../../sandbox/files.ts';

// Cargo cannot be asked for one library's tests among a workspace's, and to choose packages may change their features.
// So it is asked for more than is wanted, and scripts that stand in for its tools turn the rest away.

/** What it refuses stays unbuilt. A build script, which has `CARGO_CFG_TARGET_ARCH`, may compile what it likes. */
const COMPILE = `#!/bin/sh
if [ -n "$TDD_WANTED" ] && [ -n "$CARGO_CRATE_NAME" ] && [ -z "$CARGO_CFG_TARGET_ARCH" ]; then
  case " $* " in *" --test "*|*" --cfg test "*) mode=tests ;; *) mode=plain ;; esac
  grep -qxF "$CARGO_PKG_NAME $CARGO_CRATE_NAME $mode" "$TDD_WANTED" || exit 1
fi
`;

const DOCUMENT = `#!/bin/sh
[ "\${CARGO_PKG_NAME:-$TDD_PACKAGE}" = "$TDD_PACKAGE" ] || exit 0
unset RUSTDOC
exec rustdoc "$@"
`;

/** A target of a package, with its tests or as other crates use it. */
export type Compilation = readonly [owner: string, target: string, mode: 'tests' | 'plain'];

/** The variables that put a script before the compiler for the members of the workspace, whatever flags they set. */
export function compilerEnv(buildFolder: string, measures: boolean): Record<string, string> {
  const script = `${COMPILE}exec "$@"${measures ? ' -C instrument-coverage' : ''}\n`;
  return { RUSTC_WORKSPACE_WRAPPER: provide(path.join(buildFolder, 'compile'), script) };
}

/** The variables that keep a build to `wanted`. */
export function compileOnly(wanted: readonly Compilation[], temp: string): Record<string, string> {
  const lines = wanted.map(([owner, target, mode]) => `${owner} ${target.replaceAll('-', '_')} ${mode}\n`);
  return { TDD_WANTED: provide(path.join(temp, 'wanted'), lines.join('')) };
}

/** The variables that keep the doc tests to those of one package. */
export function documentOnly(owner: string, temp: string): Record<string, string> {
  return { RUSTDOC: provide(path.join(temp, 'document'), DOCUMENT), TDD_PACKAGE: owner };
}

/** Cargo asks a tool about itself again whenever its file is newer, so one that is right is left alone. */
function provide(file: string, text: string): string {
  if (readInside(file) !== text) writeInside(file, text, 0o755);
  return file;
}
