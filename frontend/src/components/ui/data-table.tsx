import { Group, Pagination, Table, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { count } from "@/lib/numbers";
import { IconSearch } from "./icons";
import { useOnPaper } from "./paper";
import classes from "./ui.module.css";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Shown in place of the title. Null leaves the title to screen readers. */
  header?: ReactNode;
  /** Right-aligned, on one line. */
  numeric?: boolean;
  /** Left out on a phone. */
  wide?: boolean;
  /** It holds only buttons or links, so a report leaves it out. */
  control?: boolean;
  width?: number | `${number}%`;
  minWidth?: number;
}

interface Props<Row> {
  name: string;
  rows: Row[];
  columns: (Column<Row> | false)[];
  rowKey?: (row: Row) => string;
  pageSize?: number;
  /** The text to search in, once the rows fill more than a page. */
  searchText?: (row: Row) => string;
}

export function DataTable<Row>({ name, rows, columns, rowKey, searchText, ...paging }: Props<Row>) {
  const onPaper = useOnPaper();
  const pageSize = onPaper ? Number.MAX_SAFE_INTEGER : (paging.pageSize ?? 50);
  const [search, setSearch] = useState("");
  const [wantedPage, setPage] = useState(1);
  const searchable = searchText && (rows.length > pageSize || search !== "");
  const words = search.toLowerCase().split(/\s+/);
  const found = searchable
    ? rows.filter((row) => words.every((word) => searchText(row).toLowerCase().includes(word)))
    : rows;
  const pages = Math.max(Math.ceil(found.length / pageSize), 1);
  const page = Math.min(wantedPage, pages);
  const shown = columns.filter((column) => column !== false).filter((column) => !(onPaper && column.control));
  const look = (column: Column<Row>) => ({
    w: column.width,
    miw: onPaper ? undefined : column.minWidth,
    visibleFrom: column.wide && !onPaper ? "sm" : undefined,
    style: column.numeric
      ? ({ textAlign: "right", whiteSpace: "nowrap", fontVariantNumeric: "tabular-nums" } as const)
      : undefined,
  });

  return (
    <div>
      {searchable && (
        <TextInput
          type="search"
          aria-label={`Search ${name}`}
          placeholder={`Search ${count(rows.length, "row")}`}
          leftSection={<IconSearch size={15} />}
          maw={320}
          mb="xs"
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setPage(1);
          }}
        />
      )}
      <div className={classes.scroller} tabIndex={0} role="group" aria-label={name}>
        <Table verticalSpacing={8} highlightOnHover highlightOnHoverColor="var(--page)">
          <Table.Thead>
            <Table.Tr>
              {shown.map((column) => (
                <Table.Th key={column.title} {...look(column)}>
                  {column.header === null ? (
                    <VisuallyHidden>{column.title}</VisuallyHidden>
                  ) : (
                    (column.header ?? column.title)
                  )}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {found.slice((page - 1) * pageSize, page * pageSize).map((row, place) => (
              <Table.Tr key={rowKey?.(row) ?? place}>
                {shown.map((column) => (
                  <Table.Td key={column.title} {...look(column)}>
                    {column.cell(row)}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      {(pages > 1 || (searchable && !found.length)) && (
        <Group justify="space-between" mt="xs">
          <Text c="dimmed" size="xs">
            {found.length ? count(found.length, "row") : "No row matches."}
          </Text>
          <Pagination
            size="sm"
            total={pages}
            value={page}
            onChange={setPage}
            hideWithOnePage
            getControlProps={(control) => ({ "aria-label": `${control} page of ${name}` })}
          />
        </Group>
      )}
    </div>
  );
}
