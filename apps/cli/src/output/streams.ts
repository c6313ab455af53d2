/** Writes to stdout, no faster than its reader reads. */
export async function print(content: string | Uint8Array): Promise<void> {
  if (content.length === 0 || process.stdout.write(content)) return;
  await new Promise((resolve) => process.stdout.once("drain", resolve));
}

/** `pairmill encode … | head` ends as other tools do; a run whose log is gone carries on. */
export function endQuietlyOnClosedPipes(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") process.exit(0);
    process.stderr.write(`error: cannot write to stdout: ${error.message}\n`);
    process.exit(1);
  });
}
