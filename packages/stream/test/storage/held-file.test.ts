import { readFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { put } from "../../src/storage/local/put.ts";
import { scratchFolder } from "../scratch-folder.ts";

vi.mock("node:fs/promises", { spy: true });

const held = () => Object.assign(new Error("EPERM"), { code: "EPERM", syscall: "rename" });

test("on Windows, a file that a scanner holds is renamed once it is free", async () => {
  const path = join(scratchFolder(), "a.txt");
  using _ = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  vi.mocked(rename).mockRejectedValueOnce(held()).mockRejectedValueOnce(held());
  await put(path, [Buffer.from("whole")]);
  expect(readFileSync(path, "utf8")).toBe("whole");
});

test("elsewhere that refusal is final", async () => {
  vi.mocked(rename).mockRejectedValueOnce(held());
  await expect(put(join(scratchFolder(), "a.txt"), [])).rejects.toMatchObject({
    code: "WRITE_FAILED",
  });
});
