import { type ToOptions, useRouter } from "@tanstack/react-router";
import { useEffect } from "react";

/** Replaces this page with another. The router's own Navigate starts over at every render, which can loop. */
export function Redirect({ to, search }: { to: ToOptions["to"]; search?: object }) {
  const router = useRouter();
  const href = `${to}${router.options.stringifySearch({ ...search })}`;
  useEffect(() => router.history.replace(href), [router, href]);
  return null;
}
