/** What a thread can be started as. Each loads a function of its setup and a way to send events. */
export const SERVICES = {
  count: async () => (await import("../count/counting-thread.ts")).countingThread,
  encode: async () => (await import("../encode/encoding-thread.ts")).encodingThread,
  learn: async () => (await import("../learn/learning-thread.ts")).learningThread,
  merge: async () => (await import("../counts/merging-thread.ts")).mergingThread,
  train: async () => (await import("../learn/training-thread.ts")).trainingThread,
} as const;

export type ServiceName = keyof typeof SERVICES;
export type ServiceOf<Name extends ServiceName> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof SERVICES)[Name]>>>
>;
