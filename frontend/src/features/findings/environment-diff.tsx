import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Folded } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { listed } from "@/lib/words";

type Difference = Schemas["EnvironmentDifference"];

interface Props {
  diff: Pick<Schemas["SidesDiff"], "differences" | "expected" | "equal_count" | "unknown_count">;
  /** What each `value` is of. */
  side: string;
  /** What each `other_value` is of. It stands first. */
  baseline: string;
}

// Mount options and the like are long words.
const breakable = (text: string) => <span style={{ overflowWrap: "anywhere" }}>{text}</span>;

/** What differs unexpectedly between two environments. What is equal is only counted. */
export function EnvironmentDiff({ diff, side, baseline }: Props) {
  const { differences, expected, equal_count, unknown_count } = diff;
  const table = (name: string, rows: Difference[]) => (
    <DataTable
      name={`${name} of ${side} from ${baseline}`}
      rows={rows}
      rowKey={(row) => row.key}
      columns={[
        { title: "What", width: "26%", cell: (row) => row.title },
        { title: "Baseline", header: baseline, width: "37%", cell: (row) => breakable(row.other_value) },
        { title: "Side", header: side, cell: (row) => breakable(row.value) },
      ]}
    />
  );
  const hidden = listed(
    equal_count && `${equal_count} equal`,
    unknown_count && `${unknown_count} on record for one side only`,
  );
  const isKnown = equal_count + expected.length > 0;
  const calm = isKnown ? "Nothing on record differs unexpectedly." : "Nothing is on record for both sides.";
  return (
    <Stack gap={6}>
      {differences.length > 0 && table("differences", differences)}
      <Aside>
        {!differences.length && calm} {hidden && `Not shown: ${hidden}.`}
      </Aside>
      {expected.length > 0 && (
        <Folded title={count(expected.length, "expected difference")}>{table("expected differences", expected)}</Folded>
      )}
    </Stack>
  );
}
