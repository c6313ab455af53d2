import type { Batch } from "./batch.ts";

/** A growing list of a batch's ends, whose buffer is used again after `clear`. */
export class EndList {
  private ends = new Uint32Array(256);
  private count = 0;

  clear(): void {
    this.count = 0;
  }

  push(end: number): void {
    if (this.count === this.ends.length) {
      const grown = new Uint32Array(this.count * 2);
      grown.set(this.ends);
      this.ends = grown;
    }
    this.ends[this.count++] = end;
  }

  view(): Uint32Array {
    return this.ends.subarray(0, this.count);
  }
}

/** Lays documents end to end, in buffers that are used again after `clear`. */
export class BatchBuilder {
  private bytes = new Uint8Array(0);
  private length = 0;
  private readonly ends = new EndList();

  clear(): void {
    this.length = 0;
    this.ends.clear();
  }

  add(document: Uint8Array): void {
    const end = this.length + document.length;
    if (end > this.bytes.length) {
      const grown = new Uint8Array(Math.max(end, this.bytes.length * 2));
      grown.set(this.bytes.subarray(0, this.length));
      this.bytes = grown;
    }
    this.bytes.set(document, this.length);
    this.length = end;
    this.ends.push(end);
  }

  view(): Batch {
    return { bytes: this.bytes.subarray(0, this.length), ends: this.ends.view() };
  }
}
