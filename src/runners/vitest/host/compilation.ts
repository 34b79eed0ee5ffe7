import type { Trace } from '../../result-types.ts';
import type { Modules } from './modules.ts';

/** Other modules, such as JSON and style sheets, have no functions that a test could leave unentered. */
const CODE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** What a worker saw, with what Vite needed to compile its modules. */
export function withCompilation({ loads, reads, lists, ...rest }: Trace, modules: Modules): Trace {
  const loaded = new Set(loads);
  const compiled = [...loads, ...reads.filter((file) => modules.has(file))];
  const named = compiled.flatMap((file) => modules.importsOf(file)).filter((file) => !loaded.has(file));
  return {
    loads: loads.filter((file) => CODE.test(file)),
    reads: [...reads, ...named, ...loads.filter((file) => !CODE.test(file))],
    lists: [...lists, ...loads.flatMap((file) => modules.foldersGlobbedBy(file))],
    ...rest,
  };
}
