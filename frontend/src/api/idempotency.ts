import { useRef } from "react";

/** Gives the same key while the request stays the same, so pressing Launch again after a lost answer launches once. */
export function useIdempotencyKey() {
  const last = useRef<{ request: string; key: string }>(null);
  return (body: unknown = null) => {
    const request = JSON.stringify(body);
    if (last.current?.request !== request) {
      // crypto.randomUUID is missing on plain HTTP
      last.current = { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    }
    return { header: { "Idempotency-Key": last.current.key } };
  };
}
