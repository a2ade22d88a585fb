import { ActionIcon, Box } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { useRef } from "react";
import { IconCheck, IconCopy } from "./icons";
import classes from "./ui.module.css";

export function CodeBlock({ name, children }: { name: string; children: string }) {
  const clipboard = useClipboard();
  const block = useRef<HTMLPreElement>(null);
  function copy() {
    // Over plain HTTP a page has no clipboard, so select the text for Ctrl-C.
    if (navigator.clipboard) clipboard.copy(children);
    else if (block.current) getSelection()?.selectAllChildren(block.current);
  }
  return (
    <Box pos="relative" role="group" aria-label={name}>
      <pre ref={block} className={classes.code} tabIndex={0}>
        {children}
      </pre>
      <ActionIcon variant="default" pos="absolute" top={6} right={6} onClick={copy} aria-label={`Copy ${name}`}>
        {clipboard.copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </Box>
  );
}
