import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import type { Tracer } from '../../javascript/tracer.ts';

const RECORD_FLAG = '--tsBuildInfoFile';

/**
 * Vitest's `typecheck` starts `tsc`, and has it keep its record among the installed packages, which are read-only.
 * Here it keeps it in `record`. Only the type tests depend on that process, and they count as reading the whole tree.
 */
export function adaptTypeChecker(record: string, tracer: Tracer): void {
  childProcess.spawn = new Proxy(childProcess.spawn, {
    apply(spawn, self, given: [program: string, args?: unknown, options?: unknown]) {
      const [program, args, options] = given;
      const isTypeChecker = Array.isArray(args) && args.join(' ').startsWith('--noEmit --pretty false');
      if (!isTypeChecker) return Reflect.apply(spawn, self, given);
      const others = args.filter((word, at) => word !== RECORD_FLAG && args[at - 1] !== RECORD_FLAG);
      // Only an error in a test file counts, so the packages' own declarations need no check.
      const added = ['--skipLibCheck', RECORD_FLAG, record];
      return tracer.untraced(() => Reflect.apply(spawn, self, [program, [...others, ...added], options]));
    },
  });
  syncBuiltinESMExports();
}
