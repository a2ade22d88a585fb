import "@mantine/spotlight/styles.css";
import { Box, Text, VisuallyHidden } from "@mantine/core";
import { Spotlight, spotlight } from "@mantine/spotlight";
import { linkOptions, useNavigate } from "@tanstack/react-router";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { api, unwrap } from "@/api/client";
import { useLiveAnswer } from "@/api/live-answer";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { IconSearch } from "@/components/ui/icons";
import classes from "./search.module.css";

type Hit = Schemas["Hit"];

const GROUPS = { study: "Studies", run: "Runs", host: "Hosts", target: "Targets", label: "Labels" };
const LIST_ID = "search-hits";
const FOCUSABLE = { viewportProps: { tabIndex: 0 } }; // reaches the ScrollArea, though the list's type lacks it

const pageOf = ({ kind, key }: Hit) =>
  ({
    study: linkOptions({ to: "/studies/$study", params: { study: key } }),
    run: linkOptions({ to: "/runs/$run", params: { run: key } }),
    host: linkOptions({ to: "/hosts/$host", params: { host: key } }),
    target: linkOptions({ to: "/targets/$target", params: { target: key } }),
    label: linkOptions({ to: "/runs", search: { label: key } }),
  })[kind];

/** It opens each time that `asked` changes. */
export default function SearchBox({ asked }: { asked: number }) {
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const q = typed.trim();
  const answer = useLiveAnswer("search", q ? { q } : null, (query) =>
    unwrap(api.GET("/api/v1/search", { params: { query } })),
  );
  const hits = answer.data ?? [];
  const waiting = Boolean(q) && !answer.error && (answer.outdated || !answer.data);
  useEffect(() => spotlight.open(), [asked]);

  // Spotlight selects the first action as one types, which is before the answer is here. Enter waits for it too.
  const entered = useRef(false);
  useEffect(() => {
    if (waiting) return;
    const actions = document.querySelectorAll<HTMLElement>(`#${LIST_ID} [data-action]`);
    actions.forEach((action, place) =>
      place ? action.removeAttribute("data-selected") : action.setAttribute("data-selected", "true"),
    );
    if (entered.current && !answer.error) actions[0]?.click();
    entered.current = false;
  }, [waiting, answer.data, answer.error]);
  function holdEnter(event: KeyboardEvent) {
    entered.current = waiting && event.key === "Enter";
    if (entered.current) event.stopPropagation();
  }

  return (
    <Spotlight.Root
      query={typed}
      onQueryChange={setTyped}
      shortcut={null}
      overlayProps={{ backgroundOpacity: 0.35 }}
      transitionProps={{ duration: 0 }}
      title={<VisuallyHidden>Search</VisuallyHidden>}
      styles={{ header: { minHeight: 0, padding: 0 } }}
      classNames={{ action: classes.hit, actionsGroup: classes.hits }}
    >
      <div onKeyDownCapture={holdEnter}>
        <Spotlight.Search
          aria-label="Search everything"
          placeholder="Search studies, runs, hosts and labels"
          maxLength={200}
          leftSection={<IconSearch size={18} />}
        />
      </div>
      {answer.error && (
        <Box p="sm">
          <ErrorCallout error={answer.error} />
        </Box>
      )}
      {q ? (
        <Spotlight.ActionsList id={LIST_ID} mah="70vh" aria-busy={waiting} {...FOCUSABLE}>
          {[...new Set(hits.map((hit) => hit.kind))].map((kind) => (
            <Spotlight.ActionsGroup key={kind} label={GROUPS[kind]}>
              {hits
                .filter((hit) => hit.kind === kind)
                .map((hit) => (
                  <Spotlight.Action key={hit.key} onClick={() => void navigate(pageOf(hit))}>
                    <span>{hit.title}</span> <small>{hit.detail}</small>
                  </Spotlight.Action>
                ))}
            </Spotlight.ActionsGroup>
          ))}
          {!hits.length && !waiting && !answer.error && <Spotlight.Empty>Nothing has that name.</Spotlight.Empty>}
          <Spotlight.Action mt={4} onClick={() => void navigate({ to: "/runs", search: { q } })}>
            <span>All runs that mention “{q}”</span> <small>also in a file’s name</small>
          </Spotlight.Action>
        </Spotlight.ActionsList>
      ) : (
        <Text c="dimmed" size="xs" px="md" pb="sm">
          Type a name, a run’s #number or id, or a label such as storage=nvme.
        </Text>
      )}
    </Spotlight.Root>
  );
}
