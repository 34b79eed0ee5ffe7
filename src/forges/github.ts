import { readFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import { TddError } from '../system/errors.ts';
import { decode } from '../system/text.ts';
import { NOT_THE_AUTHOR } from './acceptance.ts';
import type { CiEvent } from './types.ts';

const ACCEPT_LABEL = 'tdd-accept';

const sha = z.string().check(z.regex(/^[0-9a-f]+$/));
const end = z.object({ sha, ref: z.nullish(z.string()) });
const account = z.object({ login: z.nullish(z.string()), type: z.nullish(z.string()) });
const payloadSchema = z.object({
  action: z.nullish(z.string()),
  label: z.nullish(z.object({ name: z.string() })),
  sender: z.nullish(account),
  repository: z.nullish(z.object({ default_branch: z.nullish(z.string()) })),
  pull_request: z.nullish(
    z.object({
      base: end,
      head: end,
      body: z.nullish(z.string()),
      state: z.nullish(z.string()),
      user: z.nullish(account),
    }),
  ),
  merge_group: z.nullish(z.object({ base_sha: sha, head_sha: sha })),
  ref: z.nullish(z.string()),
  before: z.nullish(sha),
  after: z.nullish(sha),
});

type Payload = z.output<typeof payloadSchema>;

/** The pull request, merge group or push that started this run of GitHub Actions. */
export async function githubEvent(env: NodeJS.ProcessEnv): Promise<CiEvent | undefined> {
  const file = env['GITHUB_EVENT_PATH'];
  if (!file) return undefined;
  const payload = await readPayload(file);
  const { pull_request: request, merge_group: group } = payload;
  if (request) {
    return {
      head: request.head.sha,
      base: request.base.sha,
      branch: request.base.ref ?? undefined,
      pullRequest: { text: request.body ?? '' },
      closed: request.state === 'closed',
      acceptedBy: whoAccepted(payload),
      howToAccept: `A maintainer accepts it by adding the label ${ACCEPT_LABEL}, or by removing it and adding it again. ${NOT_THE_AUTHOR}`,
    };
  }
  // A pull request joins the queue only once this same check has passed on it, text and acceptance included.
  if (group)
    return { head: group.head_sha, base: group.base_sha, branch: undefined, queued: true, acceptedBy: 'other' };
  if (!payload.after) return undefined;
  return {
    head: payload.after,
    branch: payload.repository?.default_branch ?? undefined,
    push: { branch: payload.ref?.replace('refs/heads/', ''), before: payload.before ?? undefined },
  };
}

/** The label stays after a push, and the event does not say which came first. So only the act of adding it counts. */
function whoAccepted({ action, label, sender, pull_request: request }: Payload): CiEvent['acceptedBy'] {
  const isAdded = action === 'labeled' && label?.name.toLowerCase() === ACCEPT_LABEL;
  if (!isAdded || sender?.type === 'Bot') return undefined;
  const author = request?.user?.login?.toLowerCase();
  return author !== undefined && author === sender?.login?.toLowerCase() ? 'author' : 'other';
}

async function readPayload(file: string): Promise<Payload> {
  try {
    return payloadSchema.parse(JSON.parse(decode(await readFile(file))));
  } catch (error) {
    throw new TddError(
      `GITHUB_EVENT_PATH names ${file}, which is not an event of GitHub Actions.`,
      'In a container, mount that file. Elsewhere, unset the variable.',
      (error as Error).message,
    );
  }
}
