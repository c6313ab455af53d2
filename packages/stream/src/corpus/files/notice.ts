/** Something to tell the user. Text that is left out by a guess is always a `warning`. */
export interface Notice {
  type: "note" | "warning";
  message: string;
  hint?: string;
}

export const note = (message: string): Notice => ({ type: "note", message });

export function warning(message: string, hint?: string): Notice {
  return { type: "warning", message, ...(hint && { hint }) };
}
