import { Box, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { Loaded } from "@/components/ui/loaded";
import classes from "@/components/ui/ui.module.css";
import { Aside } from "@/components/ui/values";
import { logQuery } from "./queries";

const MOST_ENTRIES = 2000;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function RunLog({ runId, live }: { runId: string; live: boolean }) {
  const log = useQuery(logQuery(runId, live));
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  // The last entries come with the end of the run, when polling stops.
  useDidUpdate(() => void log.refetch(), [live]);
  useEffect(() => {
    if (box.current && following.current) box.current.scrollTop = box.current.scrollHeight;
  }, [log.data]);

  return (
    <Loaded query={log}>
      {(entries) => (
        <div
          ref={box}
          className={classes.code}
          role="log"
          aria-label="Log"
          tabIndex={0}
          onScroll={({ currentTarget: view }) => {
            following.current = view.scrollHeight - view.scrollTop - view.clientHeight < 24;
          }}
        >
          {!entries.length && <Aside>Nothing has been logged{live && " yet"}.</Aside>}
          {entries.length > MOST_ENTRIES && <Aside>Earlier lines are left out. The raw files have them all.</Aside>}
          {entries.slice(-MOST_ENTRIES).map((entry) => (
            <Box key={entry.id} display="flex" style={{ gap: 12 }}>
              <Text span inherit c="dimmed" flex="none">
                {CLOCK.format(new Date(entry.at))}
              </Text>
              <Text
                span
                inherit
                c={{ error: "var(--mantine-color-error)", output: "dimmed", note: undefined }[entry.kind]}
              >
                {entry.text}
              </Text>
            </Box>
          ))}
        </div>
      )}
    </Loaded>
  );
}
