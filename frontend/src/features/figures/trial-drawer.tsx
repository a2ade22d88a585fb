import { Anchor, Drawer, Loader, Stack, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { Aside, Quantity, Status } from "@/components/ui/values";
import { WarningCount } from "@/features/findings/warning-count";
import { Exclusion } from "@/features/results/exclusion";
import { fileUrl } from "@/features/results/file-url";
import { runQuery } from "@/features/runs/queries";
import { RunLink } from "@/features/runs/run-link";
import { count } from "@/lib/numbers";
import { SideName } from "./bars/cell-table";
import type { Opened } from "./types";

type Point = Schemas["TrialPoint"];

const MOST_FILES = 3;

function useTrial(point: Point) {
  const { data: run, error } = useQuery(runQuery(String(point.run_number)));
  return { run, error, trial: run?.trials.find((one) => one.id === point.trial_id) };
}

function Origin({ point }: { point: Point }) {
  const { run, trial, error } = useTrial(point);
  const place = run && trial && run.trials.length > 1 ? run.trials.indexOf(trial) + 1 : undefined;
  const used = new Set(run?.measurements.filter((row) => row.trial === trial?.key).map((row) => row.artifact_id));
  const files = run?.artifacts.filter((file) => used.has(file.id)) ?? [];
  return (
    <Stack gap={0} align="flex-start" style={{ overflowWrap: "anywhere" }}>
      <RunLink number={point.run_number} trial={place} />
      {files.slice(0, MOST_FILES).map((file) => (
        <Anchor key={file.id} size="xs" py={4} href={fileUrl(file.id, true)} target="_blank">
          {file.name}
        </Anchor>
      ))}
      {files.length > MOST_FILES && <Aside>and {count(files.length - MOST_FILES, "more file")}</Aside>}
      {point.outlier && <Status look="warning">Far from its fellows</Status>}
      <WarningCount findings={trial?.findings.filter((one) => one.code !== "outlier") ?? []} />
      {error && <Aside>{error.message}</Aside>}
      {trial?.excluded_reason && (
        <>
          <Status look="stopped">Excluded</Status>
          <Aside>{trial.excluded_reason}</Aside>
        </>
      )}
    </Stack>
  );
}

function Action({ point }: { point: Point }) {
  const { run, trial, error } = useTrial(point);
  if (!run) return !error && <Loader size={14} />;
  if (!trial) return null;
  const which = run.trials.length > 1 ? `trial ${run.trials.indexOf(trial) + 1}` : "the trial";
  return <Exclusion trial={trial} name={`${which} of run ${point.run_number}`} />;
}

function Trials({ side, metric }: { side: Schemas["Side"]; metric: Schemas["Metric"] }) {
  return (
    <Stack gap="xs">
      <Title order={3}>
        <SideName side={side} />
      </Title>
      <DataTable
        name={`trials of ${side.name}`}
        rows={side.trials}
        rowKey={(point) => point.trial_id}
        pageSize={10}
        columns={[
          { title: "Run and raw files", cell: (point) => <Origin point={point} /> },
          { title: metric.title, numeric: true, cell: (point) => <Quantity of={point} unit={metric.unit} /> },
          { title: "Exclude", header: null, numeric: true, width: 90, cell: (point) => <Action point={point} /> },
        ]}
      />
      <LabelList labels={side.labels} />
      {Object.entries(side.varying).map(([label, values]) => (
        <Aside key={label}>
          {label} varies: {values.map((value) => value || "none").join(", ")}
        </Aside>
      ))}
    </Stack>
  );
}

/** The trials behind one mark. It states no mean, since excluding a trial here changes that. */
export function TrialDrawer({ opened, onClose }: { opened: Opened | null; onClose: () => void }) {
  return (
    <Drawer
      opened={opened !== null}
      onClose={onClose}
      position="right"
      size={520}
      title={opened?.title}
      overlayProps={{ backgroundOpacity: 0.25 }}
    >
      <Stack gap="xl">
        {opened?.sides.map((side, place) => (
          <Trials key={place} side={side} metric={opened.metric} />
        ))}
      </Stack>
    </Drawer>
  );
}
