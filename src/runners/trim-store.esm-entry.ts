import { trimStore } from './store-limit.ts';

const [store = '', megabytes] = process.argv.slice(2);
await trimStore(store, Number(megabytes));
