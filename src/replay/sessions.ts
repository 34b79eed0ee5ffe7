import type { Change } from '../git/tree.ts';
import type { Session } from '../runners/session-types.ts';
import type { Project } from '../runners/types.ts';

/** The warm runners of one checkout. */
export class Sessions {
  /** By project, with the changes that each has not yet been told of. */
  private readonly warm = new Map<string, { session: Session; pending: Change[] }>();

  /** Works with the project's runner, started anew if it cannot take in the changes. A failure ends it. */
  async use<T>(project: Project, start: () => Promise<Session>, work: (session: Session) => Promise<T>): Promise<T> {
    const key = JSON.stringify(project);
    try {
      const warm = this.warm.get(key);
      if (warm && (await warm.session.update(warm.pending.splice(0)))) return await work(warm.session);
      await this.end(key);
      const session = await start();
      this.warm.set(key, { session, pending: [] });
      return await work(session);
    } catch (error) {
      await this.end(key);
      throw error;
    }
  }

  tell(changes: readonly Change[]): void {
    for (const warm of this.warm.values()) warm.pending = warm.pending.concat(changes);
  }

  async closeAllBut(projects: readonly Project[]): Promise<void> {
    const kept = new Set(projects.map((project) => JSON.stringify(project)));
    await Promise.all([...this.warm.keys()].filter((key) => !kept.has(key)).map((key) => this.end(key)));
  }

  close(): Promise<void> {
    return this.closeAllBut([]);
  }

  private async end(key: string): Promise<void> {
    const warm = this.warm.get(key);
    this.warm.delete(key);
    await warm?.session.close();
  }
}
