// tdd cannot act on SIGKILL. This process outlives it, sees their channel close, and takes the app down.
import { type Remains, removeRemains } from './stop.ts';

const takeDown = (): void => removeRemains(JSON.parse(process.argv[2] ?? '') as Remains, process.env);

if (process.connected) process.once('disconnect', takeDown);
else takeDown();
