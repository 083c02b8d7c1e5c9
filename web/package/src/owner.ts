/// <reference lib="esnext.disposable" preserve="true" />
import { BywayError } from './errors.js';

// What outlives an owner for long enough to free its memory.
interface Cell {
  address: number;
  release: (address: number) => void;
  parent: Cell | undefined;
  children: Set<Cell>;
  // How many calls that may call back are using it.
  users: number;
}

function free(cell: Cell): void {
  if (!cell.address) return;
  for (const child of cell.children) free(child);
  cell.release(cell.address);
  cell.address = 0;
  cell.parent?.children.delete(cell);
}

const forgotten = new FinalizationRegistry(free);

/**
 * Something that holds memory in the module. `destroy` frees that at once, and so does `using`; otherwise the garbage
 * collector does, some time later. After that its methods throw.
 */
export abstract class Owner {
  readonly #cell: Cell;
  /** @internal It keeps the parent from being collected first. */
  protected readonly parent: Owner | undefined;

  /** @internal `release` must not refer to the owner, which could then never be collected. */
  protected constructor(address: number, release: (address: number) => void, parent?: Owner) {
    this.parent = parent;
    this.#cell = { address, release, parent: parent && parent.#cell, children: new Set(), users: 0 };
    this.#cell.parent?.children.add(this.#cell);
    forgotten.register(this, this.#cell, this);
  }

  get isDestroyed(): boolean {
    return !this.#cell.address;
  }

  /** Frees it, and all that was made on it, such as the queries and crowds of a mesh. A second call does nothing. */
  destroy(): void {
    if (this.isDestroyed) return;
    this.idle();
    free(this.#cell);
    forgotten.unregister(this);
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  /** @internal Its address, for a call that is safe within a callback. */
  live(): number {
    if (this.#cell.address) return this.#cell.address;
    throw new BywayError('destroyed', `this ${this.constructor.name} has been destroyed, or its mesh has`);
  }

  /** @internal Its address, for a call that would pull the ground from under one that is running. */
  idle(): number {
    if (!this.#cell.users) return this.live();
    throw new BywayError('busy', `a callback cannot do that to a ${this.constructor.name} that its caller is using`);
  }

  /** @internal Marks it and its parents as in use during a call that may call back. */
  during<T>(body: () => T): T {
    this.#cell.users++;
    try {
      return this.parent ? this.parent.during(body) : body();
    } finally {
      this.#cell.users--;
    }
  }
}

/** @internal The address of an argument, which must be of the right class. */
export function addressOf(owner: unknown, Class: { prototype: Owner; name: string }, name: string): number {
  if (Object.prototype.isPrototypeOf.call(Class.prototype, owner as object)) return (owner as Owner).live();
  throw new BywayError('argument', `\`${name}\` must be a ${Class.name}`);
}
