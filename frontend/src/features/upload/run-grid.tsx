import { Button, Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { type ComponentProps, useState } from "react";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Form } from "@/components/ui/form";
import { IconPlus } from "@/components/ui/icons";
import { TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { joinPair, sortedLabels } from "@/lib/labels";
import { count } from "@/lib/numbers";
import { dayOf } from "@/lib/time";
import { type Edit, type Edits, filesDay, type Row } from "./rows";
import classes from "./run-grid.module.css";

const MOST_FILES = 4;
const LABEL_NAME = /^[\p{L}_][\p{L}\p{N}_.-]{0,62}$/u;

function RunFiles({ row: { title, run } }: { row: Row }) {
  const heading = run.files.length > 1 ? title : title.slice(0, title.lastIndexOf("/") + 1) || title;
  const names = run.files.map(({ name }) => (heading.endsWith("/") ? name.slice(heading.length) : name));
  const lines = (some: string[]) => some.map((name, place) => <div key={place}>{name}</div>);
  return (
    <Stack gap={0} style={{ overflowWrap: "anywhere" }}>
      <Text fw={500}>
        {heading.split(/(?<=\/)/).map((part, place) => (
          <span key={place}>
            {part}
            <wbr />
          </span>
        ))}
      </Text>
      <Aside>
        {names.length > MOST_FILES ? (
          <details>
            <summary>{count(names.length, "file")}</summary>
            {lines(names)}
          </details>
        ) : (
          names[0] !== heading && lines(names)
        )}
        {run.add_to && (
          <TextLink to="/runs/$run" params={{ run: run.add_to }} target="_blank">
            Joins a stored run
          </TextLink>
        )}
      </Aside>
    </Stack>
  );
}

function AddColumn({ onAdd }: { onAdd: (name: string) => void }) {
  const [text, setText] = useState("");
  const name = text.trim().toLowerCase();
  const valid = LABEL_NAME.test(name);
  function add() {
    onAdd(name);
    setText("");
  }
  return (
    <Form onSubmit={() => valid && add()}>
      <Group gap="xs" align="flex-start">
        <TextInput
          size="xs"
          w={190}
          aria-label="Name of a new label"
          placeholder="New label, such as build"
          value={text}
          error={name && !valid && "Start with a letter, and use no spaces."}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" variant="default" size="xs" disabled={!valid} leftSection={<IconPlus size={14} />}>
          Add a column
        </Button>
      </Group>
    </Form>
  );
}

export function RunGrid({ rows, edits, onChange }: { rows: Row[]; edits: Edits; onChange: (edits: Edits) => void }) {
  const [added, setAdded] = useState<string[]>([]);
  const editOf = (row: Row) => edits.get(row.key) ?? {};
  const change = (some: Row[], edit: Edit) =>
    onChange(new Map([...edits, ...some.map((row): [string, Edit] => [row.key, { ...editOf(row), ...edit }])]));
  const planned = sortedLabels(Object.assign({}, ...rows.map((row) => row.run.labels))).map(([name]) => name);
  const names = new Set([...planned, ...added, ...rows.flatMap((row) => Object.keys(editOf(row).labels ?? {}))]);
  const ticked = rows.filter((row) => !editOf(row).unticked).length;

  function cell(
    row: Row,
    name: string,
    was: string,
    typed: string | undefined,
    edit: (text: string) => Edit,
    more?: ComponentProps<"input">,
  ) {
    const shown = row.run.add_to ? was : (typed ?? was);
    return (
      <input
        className={classes.cell}
        aria-label={`${name} of ${row.title}`}
        disabled={editOf(row).unticked || Boolean(row.run.add_to)}
        data-edited={shown !== was}
        maxLength={200}
        value={shown}
        onChange={(event) => change([row], edit(event.target.value))}
        {...more}
      />
    );
  }
  const labelColumn = (name: string): Column<Row> => ({
    title: `Label ${name}`,
    header: name,
    cell(row) {
      const { labels } = editOf(row);
      const own = (all = {}) => new Map<string, string>(Object.entries(all)).get(name);
      return cell(row, name, own(row.run.labels) ?? "", own(labels), (text) => ({
        labels: { ...labels, [name]: text },
      }));
    },
  });

  return (
    <>
      <DataTable
        name="planned runs"
        rows={rows}
        rowKey={(row) => row.key}
        pageSize={20}
        searchText={({ run }) =>
          [run.study, ...run.files.map((file) => file.name), ...Object.entries(run.labels ?? {}).map(joinPair)].join(
            " ",
          )
        }
        columns={[
          {
            title: "Import",
            width: 32,
            header: (
              <Checkbox
                size="xs"
                aria-label="Import every run"
                checked={ticked === rows.length}
                indeterminate={ticked > 0 && ticked < rows.length}
                onChange={() => change(rows, { unticked: ticked === rows.length })}
              />
            ),
            cell: (row) => (
              <Checkbox
                size="xs"
                aria-label={`Import ${row.title}`}
                checked={!editOf(row).unticked}
                onChange={(event) => change([row], { unticked: !event.target.checked })}
              />
            ),
          },
          { title: "Run", minWidth: 170, cell: (row) => <RunFiles row={row} /> },
          ...[...names].map(labelColumn),
          {
            title: "Study",
            minWidth: 160,
            cell: (row) =>
              cell(row, "Study", row.run.study, editOf(row).study, (study) => ({ study }), {
                placeholder: row.run.study,
              }),
          },
          {
            title: "Date",
            width: 160,
            cell(row) {
              const own = filesDay(row);
              const was = dayOf(row.run.measured_at) || own;
              const { day } = editOf(row);
              return (
                <div className={classes.date}>
                  {cell(row, "Date", was, day, (day) => ({ day }), { type: "date" })}
                  {!(day ?? was) && <span className={classes.instead}>{own || "undated"}</span>}
                </div>
              );
            },
          },
        ]}
      />
      <AddColumn onAdd={(name) => setAdded([...added, name])} />
    </>
  );
}
