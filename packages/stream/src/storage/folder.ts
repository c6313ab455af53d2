import { PairmillError } from "@pairmill/core";
import { checkWritable } from "./check-writable.ts";
import { isBelow, joinLocation, nameOf, resolveLocation, schemeOf } from "./location.ts";
import { readWhole } from "./read-whole.ts";
import { removeAbandoned } from "./remove-abandoned.ts";
import type { Content, PutOptions, Storage, StoredFile } from "./storage.ts";
import { storageFor } from "./storage-for.ts";

export interface FolderFile extends StoredFile {
  /** How its name matched the pattern that listed it. */
  match: RegExpExecArray;
}

/** A folder on disk or in an object store, in which other processes may add and delete files. */
export class Folder {
  readonly location: string;
  readonly name: string;
  readonly isRemote: boolean;
  readonly #storage: Storage;

  /** Fails now if files could not be written there later. */
  static async forWriting(location: string): Promise<Folder> {
    await checkWritable(location, "folder");
    return new Folder(location);
  }

  constructor(location: string) {
    this.location = resolveLocation(location);
    this.name = nameOf(this.location);
    this.isRemote = schemeOf(this.location) !== undefined;
    this.#storage = storageFor(this.location);
  }

  locationOf(name: string): string {
    return joinLocation(this.location, name);
  }

  child(name: string): Folder {
    return new Folder(this.locationOf(name));
  }

  /** Whether a location is this folder or lies below it. */
  contains(location: string): boolean {
    return location === this.location || isBelow(this.location, location);
  }

  /** The files at any depth whose names match. */
  async list(pattern: RegExp): Promise<FolderFile[]> {
    return (await this.#storage.list(this.location)).flatMap((file) => {
      const match = pattern.exec(nameOf(file.location));
      return match ? [{ ...file, match }] : [];
    });
  }

  /** The file at a location, if there is one. */
  async stat(location: string): Promise<StoredFile | undefined> {
    const [file] = await this.#storage.list(location, { skip: () => true });
    return file?.location === location ? file : undefined;
  }

  read(location: string): Promise<Buffer> {
    return readWhole(this.#storage.get(location));
  }

  /** Opens each matching file. One that is deleted in the meantime is not a problem. */
  async openEach<Opened>(
    pattern: RegExp,
    open: (file: FolderFile) => Promise<Opened>,
  ): Promise<{ files: Opened[]; problems: PairmillError[] }> {
    const files: Opened[] = [];
    const problems: PairmillError[] = [];
    for (const file of await this.list(pattern)) {
      try {
        files.push(await open(file));
      } catch (error) {
        if (!(error instanceof PairmillError)) throw error;
        if (await this.stat(file.location)) problems.push(error);
      }
    }
    return { files, problems };
  }

  /** The file appears whole or not at all. */
  write(name: string, content: Content | string, options?: PutOptions): Promise<void> {
    const chunks = typeof content === "string" ? [Buffer.from(content)] : content;
    return this.#storage.put(this.locationOf(name), chunks, options);
  }

  /** Deletes a file if it can. One that belongs to another user only takes up space. */
  async discard(location: string): Promise<void> {
    await this.#storage.delete(location).catch(() => undefined);
  }

  /** Deletes the half-written files of killed runs, at any depth. */
  removeAbandoned(): Promise<void> {
    return removeAbandoned(this.location, { isDeep: true });
  }
}
