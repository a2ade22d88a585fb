import { Group, Stack } from "@mantine/core";
import { DataTable } from "@/components/ui/data-table";
import { StorageDot } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { builderView, plottedText, type Row, statedText, yoursDetail, yoursText } from "./rows";

function Subject({ published }: Row) {
  return (
    <>
      <Group gap={8} wrap="nowrap">
        {published.labels.storage && <StorageDot storage={published.labels.storage} />}
        <span>
          {published.name}
          {published.baseline_name && ` against ${published.baseline_name}`}
        </span>
      </Group>
      <Aside>{[published.metric.title, published.case].filter(Boolean).join(" · ")}</Aside>
    </>
  );
}

function Stated({ published }: Row) {
  return (
    <>
      <b>{statedText(published)}</b>
      {published.derived && (
        <Aside>
          Derived: {plottedText(published)} ({published.derived})
        </Aside>
      )}
    </>
  );
}

function Yours({ published, yours, basis, reason }: Row) {
  return (
    <Stack gap={6}>
      {yours.map((match, place) => (
        <div key={place}>
          <TextLink to="/compare" search={builderView(match)} fw={600}>
            {yoursText(match, published)}
          </TextLink>
          <Aside>{[match.name, yoursDetail(match, published)].filter(Boolean).join(" · ")}</Aside>
          {match.cell?.reason && <Aside>{match.cell.reason}</Aside>}
          {match.differences.length > 0 && <Aside>Labels: {match.differences.join("; ")}</Aside>}
        </div>
      ))}
      {(basis ?? reason) && <Aside>{basis ?? reason}</Aside>}
    </Stack>
  );
}

export function ValueTable({ title, rows, beside }: { title: string; rows: Row[]; beside: boolean }) {
  return (
    <DataTable
      name={`Values of ${title}`}
      rows={rows}
      rowKey={(row) => row.published.id}
      columns={[
        { title: "Result", cell: (row) => <Subject {...row} />, minWidth: 150, width: 320 },
        { title: "Published", cell: (row) => <Stated {...row} />, minWidth: 130 },
        beside && { title: "Yours", cell: (row) => <Yours {...row} />, minWidth: 220 },
      ]}
    />
  );
}
