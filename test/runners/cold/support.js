import { createWorkspace, request } from '../../support/workspace.js';

/** Starts a runner over `files`. `run(edits)` lays the edits and gives each file's outcome in brief. */
export async function openSuite(runner, files, { env, prepare, ...settings } = {}) {
  const workspace = await createWorkspace(files, { env });
  await prepare?.(workspace);
  const session = await workspace.start(runner, settings);
  const unit = async (edits = {}, options = {}) => {
    await session.update(workspace.lay(edits));
    return (await session.run(request(['.'], options)))[0];
  };
  return { workspace, session, unit, run: async (edits) => brief(await unit(edits)) };
}

/** By file: `name: status or kind of failure` for each test, then `file: kind` where the file itself failed. */
export function brief({ files }) {
  const lines = ({ tests, failure }) => [
    ...tests.map((test) => `${test.name.join(' > ')}: ${test.failure?.kind ?? test.status}`),
    ...(failure ? [`file: ${failure.kind}`] : []),
  ];
  return Object.fromEntries(files.map((file) => [file.file, lines(file)]));
}
