import { Button, Group, NativeSelect } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { formatQuantity } from "@/lib/numbers";
import type { Span } from "../curves/series-figure";
import { around, joinPasses } from "./phases";

type Side = Schemas["TimelineSide"];

export function Focus({ sides, side, onChange }: { sides: Side[]; side: Side; onChange: (name: string) => void }) {
  return (
    <NativeSelect
      aria-label="Phases of"
      leftSection={<Aside>Phases of</Aside>}
      leftSectionWidth={72}
      leftSectionPointerEvents="none"
      size="xs"
      data={[...new Set(sides.map((one) => one.name))]}
      value={side.name}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** The phases with their lengths. Each zooms the chart to itself. */
export function PhaseButtons({ phases, onZoom }: { phases: Schemas["Phase"][]; onZoom: (span: Span) => void }) {
  const onPaper = useOnPaper();
  if (!phases.length) return null;
  if (onPaper) {
    const lengths = joinPasses(phases).map(({ title, start, end }) =>
      end === null ? title : `${title} ${formatQuantity(end - start, "s")}`,
    );
    return <Aside>{lengths.join(" · ")}</Aside>;
  }
  const look = { size: "compact-xs", variant: "default", fw: 400, h: 26, px: 8 };
  return (
    <Group gap={6} role="group" aria-label="Zoom to a phase">
      <Aside>Zoom to</Aside>
      {phases.length > 1 && (
        <Button {...look} onClick={() => onZoom(around(phases))}>
          All phases
        </Button>
      )}
      {joinPasses(phases).map((phase) => (
        <Button
          key={phase.name}
          {...look}
          rightSection={phase.end !== null && <Aside>{formatQuantity(phase.end - phase.start, "s")}</Aside>}
          onClick={() => onZoom(around([phase]))}
        >
          {phase.title}
        </Button>
      ))}
    </Group>
  );
}
