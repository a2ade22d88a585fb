import { Anchor, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { type RunStatusName, STATUSES } from "@/features/runs/status";
import { studiesQuery } from "@/features/studies/queries";
import { joinPair, sortedLabels, valueName } from "@/lib/labels";
import { facetsQuery } from "./queries";
import classes from "./search.module.css";
import { filterOf, type RunsView } from "./view";

type Facet = Schemas["Facet"];

const FIRST = ["study", "status", "label workload", "kind", "person"];
const TITLES = ["Study", "Status", "Workload", "Kind", "Person"];
const FEW = 6;
const OPEN_LABELS = 3;

const idOf = ({ field, key }: Facet) => (field === "label" ? `label ${key}` : field);

function nameOf({ field, key }: Facet, value: string) {
  if (field === "status") return STATUSES[value as RunStatusName].name;
  if (field === "kind") return value === "launch" ? "Launched" : "Uploaded";
  return field === "label" ? valueName(key, value) : value;
}

interface Props {
  view: RunsView;
  onChange: (change: RunsView) => void;
}

function FacetChoices({ facet, open, view, onChange }: Props & { facet: Facet; open: boolean }) {
  const chosen = view[facet.field] ?? [];
  const inUrl = (value: string) => (facet.field === "label" ? joinPair([facet.key, value]) : value);
  const isChosen = (value: string) => chosen.includes(inUrl(value));
  const hasChoice = facet.values.some(({ value }) => isChosen(value));
  const [opened, setOpened] = useState(open); // it never closes by itself
  if (hasChoice && !opened) setOpened(true);
  const [all, setAll] = useState(false);
  const shown = facet.values.filter(({ value }, place) => all || place < FEW || isChosen(value));
  const title = TITLES[FIRST.indexOf(idOf(facet))] ?? facet.key;
  const toggle = (value: string) =>
    onChange({
      [facet.field]: isChosen(value) ? chosen.filter((one) => one !== inUrl(value)) : [...chosen, inUrl(value)],
    });
  return (
    <details open={opened || undefined} className={classes.facet} aria-label={title}>
      <summary>{title}</summary>
      <Stack gap={5} mt={6} mb={6}>
        {shown.map(({ value, runs }) => (
          <Checkbox
            key={value}
            size="xs"
            styles={{ labelWrapper: { flex: 1, minWidth: 0 } }}
            checked={isChosen(value)}
            onChange={() => toggle(value)}
            label={
              <Group component="span" gap="xs" justify="space-between" wrap="nowrap" fz="sm">
                <Text span inherit truncate title={value}>
                  {nameOf(facet, value)}
                </Text>{" "}
                <Text span size="xs" c="dimmed" flex="none">
                  {runs.toLocaleString("en-US")}
                </Text>
              </Group>
            }
          />
        ))}
        {(all || shown.length < facet.values.length) && (
          <Anchor component="button" size="xs" ta="left" onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show ${facet.values.length - shown.length} more`}
          </Anchor>
        )}
        {all && facet.value_count > facet.values.length && (
          <Text size="xs" c="dimmed">
            The most common of {facet.value_count}. Search for the others.
          </Text>
        )}
      </Stack>
    </details>
  );
}

/** Ticks within one facet widen the list, and ticks in several narrow it. */
export function FacetList({ view: given, onChange }: Props) {
  const filter = filterOf(given);
  const counted = useQuery(facetsQuery(filter)).data?.facets ?? [];
  // Apart, since it reads beyond the chosen study and the others need not wait for it.
  const studies = useQuery(facetsQuery(filter, ["study"])).data?.facets ?? [];
  const known = useQuery({ ...studiesQuery, enabled: Boolean(given.study) }).data ?? [];
  const view = { ...given, study: given.study?.map((one) => known.find(({ id }) => id === one)?.name ?? one) };

  const facets = [...studies, ...counted.filter(({ field }) => field !== "study")].filter((one) => one.values.length);
  const keys = sortedLabels(Object.fromEntries(facets.map(({ key }) => [key, ""]))).map(([key]) => key);
  const labels = facets
    .filter((facet) => !FIRST.includes(idOf(facet)))
    .sort((one, other) => keys.indexOf(one.key) - keys.indexOf(other.key));
  const telling = labels.filter(({ values }) => values.length > 1).slice(0, OPEN_LABELS);
  return (
    <Stack gap={8}>
      {[...FIRST.flatMap((id) => facets.filter((facet) => idOf(facet) === id)), ...labels].map((facet) => (
        <FacetChoices
          key={idOf(facet)}
          facet={facet}
          open={!labels.includes(facet) || telling.includes(facet)}
          view={view}
          onChange={onChange}
        />
      ))}
    </Stack>
  );
}
