import { Kbd, UnstyledButton } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { lazy, Suspense, useEffect, useState } from "react";
import { chunk } from "@/api/chunks";
import { IconSearch } from "@/components/ui/icons";
import classes from "./search.module.css";

const load = chunk(() => import("./search-box"));
const SearchBox = lazy(load);
const IDLE_MS = 1500;

/** Opens the search box, whose code is kept out of the first page's. */
export function SearchButton({ onOpen }: { onOpen: () => void }) {
  const [asked, setAsked] = useState(0);
  const open = () => {
    setAsked(asked + 1);
    onOpen();
  };
  useHotkeys([["mod+K", open]], [], true);
  // By the character, since many layouts need Shift for it.
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const typing = (event.target as Element).closest?.(
        "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]",
      );
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      open();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
  // So that the letters typed right after the shortcut are not lost.
  useEffect(() => {
    const timer = setTimeout(() => void load().catch(() => {}), IDLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <>
      <UnstyledButton className={classes.button} onClick={open} aria-keyshortcuts="/ Control+K Meta+K">
        <IconSearch size={16} /> Search
        <Kbd size="xs" ml="auto" aria-hidden>
          /
        </Kbd>
      </UnstyledButton>
      <Suspense>{asked > 0 && <SearchBox asked={asked} />}</Suspense>
    </>
  );
}
