/** Those of `parts` that are known. */
export const listed = (...parts: (string | false | 0 | null | undefined)[]) => parts.filter(Boolean).join(", ");
