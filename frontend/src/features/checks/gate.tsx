import { Button, SegmentedControl, Stack } from "@mantine/core";
import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import { CodeBlock } from "@/components/ui/code-block";
import { IconDownload } from "@/components/ui/icons";
import { Loaded } from "@/components/ui/loaded";
import { Folded, Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import classes from "@/features/figures/figure.module.css";
import { download } from "@/lib/download";
import { GateControls } from "./gate-controls";
import { GateReport } from "./gate-report";
import { checkCommand, type GateView, type Report, requestOf, YES } from "./view";

interface Props {
  batch: string;
  study: { id: string; name: string };
  view: GateView;
  /** Gets what changed. */
  onChange: (part: GateView) => void;
}

const FILES = [
  { name: "Markdown", field: "markdown", extension: "md" },
  { name: "JUnit", field: "junit", extension: "xml" },
] as const;

const isWaiting = (report: Report) => report.problems.some(({ code }) => code === "unfinished");

/** Holds one batch against a baseline study or its plan's claims, as `pmemdash check` does. */
export function Gate({ batch, study, view, onChange }: Props) {
  const body = requestOf(batch, view);
  const query = useQuery({
    queryKey: ["comparisons", "check", body],
    queryFn: body ? () => unwrap(api.POST("/api/v1/checks", { body })) : skipToken,
    refetchInterval: poll((report: Report) => isWaiting(report) && 3000),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const outdated = query.isPlaceholderData;
  const report = body && !query.error ? query.data : undefined;
  const byClaims = view.claims === YES;
  return (
    <Section
      title="Regression gate"
      about="It judges this batch alone, never earlier runs with it."
      actions={
        report &&
        FILES.map(({ name, field, extension }) => (
          <Button
            key={name}
            variant="default"
            size="xs"
            leftSection={<IconDownload size={14} />}
            disabled={outdated}
            onClick={() => download(new Blob([report[field]]), `check ${study.name}`, extension)}
          >
            {name}
          </Button>
        ))
      }
    >
      <SegmentedControl
        aria-label="Hold it against"
        size="xs"
        w="fit-content"
        data={[
          { value: "study", label: "A baseline study" },
          { value: "claims", label: "The plan’s claims" },
        ]}
        value={byClaims ? "claims" : "study"}
        onChange={(value) => onChange({ claims: value === "claims" ? YES : undefined })}
      />
      {!byClaims && <GateControls batch={batch} view={view} onChange={onChange} />}
      {body ? (
        <>
          <Stack className={outdated ? classes.outdated : undefined} aria-busy={outdated}>
            <Loaded query={query}>{(found) => <GateReport report={found} subject={{ study: study.id }} />}</Loaded>
          </Stack>
          <Folded title="The same from the command line" open>
            <CodeBlock name="the command">{checkCommand(batch, view)}</CodeBlock>
          </Folded>
        </>
      ) : (
        <Aside>Choose a baseline study, a metric and a tolerance to get a verdict.</Aside>
      )}
    </Section>
  );
}
