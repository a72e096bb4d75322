// Counts compressions by OpenCode session, for the toasts. A subagent's count is its parent's.

const MAX_FINISHED_SESSIONS = 50;

type Session = { rootId: string; compressions: number; hasNews: boolean };

export class Sessions {
  readonly #known = new Map<string, Session>();
  /** Oldest first. */
  readonly #finished = new Set<string>();

  get size(): number {
    return this.#known.size;
  }

  rootOf(id: string): string {
    return this.#known.get(id)?.rootId ?? id;
  }

  adopt(id: string, parentId: string): void {
    this.#open(id).rootId = this.rootOf(parentId);
  }

  /** Counts one compression, and returns the total. */
  count(id: string): number {
    const session = this.#open(this.rootOf(id));
    session.hasNews = true;
    return ++session.compressions;
  }

  /** Returns whether anything was compressed since the session last finished. */
  finish(id: string): boolean {
    const session = this.#known.get(id);
    if (!session) return false;
    this.#finished.delete(id);
    this.#finished.add(id);
    for (const oldest of [...this.#finished].slice(0, -MAX_FINISHED_SESSIONS)) {
      this.#finished.delete(oldest);
      this.#known.delete(oldest);
    }
    const { hasNews } = session;
    session.hasNews = false;
    return hasNews;
  }

  #open(id: string): Session {
    const session = this.#known.get(id) ?? { rootId: id, compressions: 0, hasNews: false };
    this.#known.set(id, session);
    this.#finished.delete(id);
    return session;
  }
}
