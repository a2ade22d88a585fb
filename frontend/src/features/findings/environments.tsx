import { Stack, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Folded } from "@/components/ui/page";
import { Part } from "@/features/figures/part";
import { count } from "@/lib/numbers";
import { EnvironmentDiff } from "./environment-diff";

type Diff = Schemas["SidesDiff"];

const MOST_OPEN = 3;

const pairs = (diffs: Diff[]) =>
  diffs.map((diff, place) => (
    <Stack key={place} gap={2} mt={4}>
      <Text fw={500}>
        {diff.side} against {diff.baseline}
        {diff.cases.length > 0 && (
          <Text span inherit c="dimmed" fw={400} title={diff.cases.join("\n")}>
            , in {diff.cases.length > 2 ? count(diff.cases.length, "case") : diff.cases.join("; ")}
          </Text>
        )}
      </Text>
      <EnvironmentDiff diff={diff} side={diff.side} baseline={diff.baseline} />
    </Stack>
  ));

/** Each side's environment against its baseline's. Those that call for attention stand open. */
export function Environments({ diffs = [] }: { diffs?: Diff[] }) {
  if (!diffs.length) return null;
  const odd = diffs.filter((diff) => diff.differences.length > 0);
  const calm = diffs.filter((diff) => !diff.differences.length);
  const rest = [...odd.slice(MOST_OPEN), ...calm];
  if (!odd.length) return <Folded title="Environment: no unexpected difference on record">{pairs(calm)}</Folded>;
  return (
    <Part title="Environment" about="The sides differ in more than what is compared.">
      {pairs(odd.slice(0, MOST_OPEN))}
      {rest.length > 0 && <Folded title={count(rest.length, "more pair")}>{pairs(rest)}</Folded>}
    </Part>
  );
}
