import { Button, Group, TagsInput, Text } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { EditButton } from "@/components/ui/edit-button";
import { Aside } from "@/components/ui/values";
import { joinPair, sortedLabels, splitPair } from "@/lib/labels";
import { count } from "@/lib/numbers";
import type { Hints } from "./hints";

type Value = Schemas["LabelValue"];
type ValueMap = NonNullable<Hints["value_map"]>;

const mapped = (map: ValueMap, { label, value }: Value) => new Map(Object.entries(map[label] ?? {})).get(value) ?? {};
const suggestion = (value: Value) => sortedLabels(value.suggested).map(joinPair);

function withLabels(map: ValueMap, { label, value }: Value, pairs: string[]): ValueMap {
  const others = Object.entries(map[label] ?? {}).filter(([text]) => text !== value);
  const own = pairs.length ? [[value, Object.fromEntries(pairs.map(splitPair))] as const] : [];
  return { ...map, [label]: Object.fromEntries([...others, ...own]) };
}

export function ValueMapFields({
  values,
  hints,
  onChange,
}: {
  values: Value[];
  hints: Hints;
  onChange: (hints: Hints) => void;
}) {
  const map = hints.value_map ?? {};
  const change = (value_map: ValueMap) => onChange({ ...hints, value_map });
  const open = values.filter((value) => suggestion(value).length && !Object.keys(mapped(map, value)).length);
  return (
    <>
      <Group justify="space-between">
        <Text c="dimmed" flex="1 1 16rem">
          Give a table’s words the labels that other runs have, and its rows pair with those runs.
        </Text>
        <Button
          variant="light"
          size="xs"
          disabled={!open.length}
          onClick={() => change(open.reduce((all, value) => withLabels(all, value, suggestion(value)), map))}
        >
          Use all suggestions
        </Button>
      </Group>
      <DataTable
        name="values of the table"
        rows={values}
        rowKey={({ label, value }) => `${label}=${value}`}
        pageSize={20}
        searchText={({ label, value }) => `${label} ${value}`}
        columns={[
          {
            title: "In the table",
            cell: ({ label, value, rows }) => (
              <>
                <Text>{value}</Text>
                <Aside>
                  {label} · {count(rows, "row")}
                </Aside>
              </>
            ),
          },
          {
            title: "Labels to give instead",
            minWidth: 200,
            cell: (value) => (
              <>
                <TagsInput
                  size="xs"
                  aria-label={`Labels for ${value.value}`}
                  placeholder="name=value"
                  splitChars={[]}
                  value={Object.entries(mapped(map, value)).map(joinPair)}
                  onChange={(pairs) => change(withLabels(map, value, pairs))}
                />
                {open.includes(value) && (
                  <Button
                    variant="subtle"
                    size="compact-xs"
                    mt={4}
                    onClick={() => change(withLabels(map, value, suggestion(value)))}
                  >
                    Use {suggestion(value).join(" ")}
                  </Button>
                )}
              </>
            ),
          },
        ]}
      />
    </>
  );
}

interface Props {
  file: string;
  value: Hints;
  action: UseMutationResult<unknown, Error, Hints>;
  children: (draft: Hints, setDraft: (draft: Hints) => void) => ReactNode;
}

export function ValueMapButton({ file, ...props }: Props) {
  const given = Object.values(props.value.value_map ?? {}).flatMap(Object.keys).length;
  const title = `Map values of ${file}`;
  return (
    <EditButton
      button={given ? `Map values (${given})` : "Map values"}
      name={title}
      title={title}
      save="Save the map"
      {...props}
    />
  );
}
