import { Repository } from './repository.ts';

/** Lends the repository that holds `cwd`, and closes it whatever happens. */
export async function withRepository<T>(cwd: string, use: (repository: Repository) => Promise<T>): Promise<T> {
  const repository = await Repository.open(cwd);
  return use(repository).finally(() => repository.close());
}
