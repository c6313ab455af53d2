import { option } from "@pairmill/core/internal";

export const PLAN_OPTIONS = {
  shardSize: { ...option.size("the stored bytes of one unit of work", 1), default: 2 ** 23 },
};
