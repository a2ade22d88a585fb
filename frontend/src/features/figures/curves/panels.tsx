import { Group, Pagination, SimpleGrid, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Caption } from "@/components/charts/caption";
import type { Draw } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { useOnPaper } from "@/components/ui/paper";

interface Chart {
  /** Empty for the only chart of a figure. */
  title: string;
  draw: Draw;
}

interface Props {
  /** What kind of chart they are, for screen readers. */
  name: string;
  /** Keep it stable with useMemo. */
  charts: Chart[];
  legend: ReactNode;
  onPick: (key: string) => void;
  onZoom?: (range: [number, number] | null) => void;
  /** One under the other, however much room there is. */
  stacked?: boolean;
}

const PAGE = 6;

/** Charts side by side, a page at a time, over their legend. */
export function Panels({ name, charts, legend, stacked, ...events }: Props) {
  const [wanted, setPage] = useState(1);
  const size = useOnPaper() ? charts.length : PAGE;
  const pages = Math.ceil(charts.length / size);
  const page = Math.min(wanted, pages);
  const first = (page - 1) * size;
  if (!charts.length) return null;
  return (
    <Stack gap="xs">
      <SimpleGrid type="container" cols={{ base: 1, "860px": stacked || charts.length < 2 ? 1 : 2 }} spacing="lg">
        {charts.slice(first, first + size).map(({ title, draw }, place) => (
          <Stack key={place} gap={0} miw={0} justify="space-between">
            <Text data-caption={title || undefined} fw={600} size="sm" style={{ overflowWrap: "anywhere" }}>
              {title}
            </Text>
            <Plot name={`${name}${title && `: ${title}`}. The table below has its figures.`} draw={draw} {...events} />
          </Stack>
        ))}
      </SimpleGrid>
      {pages > 1 && (
        <Group justify="space-between">
          <Caption>
            Charts {first + 1} to {Math.min(first + size, charts.length)} of {charts.length}
          </Caption>
          <Pagination
            size="sm"
            total={pages}
            value={page}
            onChange={setPage}
            getControlProps={(control) => ({ "aria-label": `${control} page of charts` })}
          />
        </Group>
      )}
      <Caption>{legend}</Caption>
    </Stack>
  );
}
