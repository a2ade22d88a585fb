import { Checkbox, Group, Stack, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Aside, Quantity } from "@/components/ui/values";
import { WarningCount } from "@/features/findings/warning-count";
import { count, MISSING } from "@/lib/numbers";
import { RunDate } from "./run-date";
import { RunStatus } from "./status";

type Run = Schemas["RunSummary"];

interface Props {
  runs: Run[];
  /** For runs of one study, which the page already names. */
  hideStudy?: boolean;
  ticks?: { ids: string[]; onChange: (ids: string[]) => void };
}

function Tick({ runs, name, ids, onChange }: { runs: Run[]; name: string } & NonNullable<Props["ticks"]>) {
  const others = ids.filter((id) => !runs.some((run) => run.id === id));
  const ticked = ids.length - others.length;
  return (
    <Checkbox
      size="xs"
      aria-label={name}
      checked={ticked === runs.length}
      indeterminate={ticked > 0 && ticked < runs.length}
      onChange={() => onChange(ticked === runs.length ? others : [...others, ...runs.map((run) => run.id)])}
    />
  );
}

function State({ run }: { run: Run }) {
  return (
    <Stack gap={0}>
      <RunStatus run={run} />
      {run.waiting_for && (
        <Text size="xs" c="dimmed" maw={200} lineClamp={2} title={run.waiting_for}>
          {run.waiting_for}
        </Text>
      )}
      <WarningCount findings={run.findings} />
    </Stack>
  );
}

export function RunTable({ runs, hideStudy, ticks }: Props) {
  return (
    <DataTable
      name="runs"
      rows={runs}
      rowKey={(run) => run.id}
      columns={[
        ticks !== undefined && {
          title: "Tick",
          width: 32,
          header: <Tick runs={runs} name="Tick all runs on this page" {...ticks} />,
          cell: (run) => <Tick runs={[run]} name={`Tick run ${run.number}`} {...ticks} />,
        },
        {
          title: "Run",
          cell: (run) => (
            <Stack gap={3} style={{ overflowWrap: "anywhere" }}>
              <TextLink to="/runs/$run" params={{ run: String(run.number) }} fw={500} c="var(--mantine-color-text)">
                <Text span inherit c="dimmed" fw={400}>
                  #{run.number}
                </Text>{" "}
                {run.title}
              </TextLink>
              <LabelList labels={run.labels} most={4} />
              <Group hiddenFrom="sm">
                <State run={run} />
              </Group>
            </Stack>
          ),
        },
        !hideStudy && {
          title: "Study",
          wide: true,
          cell: (run) => (
            <Text lineClamp={2} maw={200}>
              <TextLink
                to="/studies/$study"
                params={{ study: run.study.id }}
                c="inherit"
                style={{ textDecoration: "none" }}
              >
                {run.study.name}
              </TextLink>
            </Text>
          ),
        },
        { title: "Status", wide: true, cell: (run) => <State run={run} /> },
        {
          title: "Result",
          numeric: true,
          cell: ({ headline, trial_count }) =>
            headline ? (
              <>
                <Quantity of={headline} unit={headline.unit} />
                <Aside>{headline.title}</Aside>
              </>
            ) : (
              <Aside>{trial_count ? count(trial_count, "trial") : MISSING}</Aside>
            ),
        },
        {
          title: "Measured",
          wide: true,
          numeric: true,
          cell: (run) => (
            <Aside>
              <RunDate run={run} />
            </Aside>
          ),
        },
      ]}
    />
  );
}
