import { Box, Group, Stack } from "@mantine/core";
import { type ReactNode, useRef, useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Sentence } from "@/components/charts/sentence";
import { LabelList } from "@/components/ui/labels";
import { Section } from "@/components/ui/page";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { linkTo } from "@/features/compare/view";
import { studySubject } from "@/features/findings/acknowledge";
import { Findings, WarningLines } from "@/features/findings/findings";
import { WarningCount } from "@/features/findings/warning-count";
import { warningLines, warningsIn } from "@/features/findings/words";
import { count } from "@/lib/numbers";
import { Caveats, unpairedIn } from "./caveats";
import { CopyLink, ExportMenu } from "./export-menu";
import classes from "./figure.module.css";
import { TrialDrawer } from "./trial-drawer";
import type { ChartProps, Charts, Opened } from "./types";

type Data = Schemas["FigureData"];

export interface FigureProps {
  request: Schemas["FigureRequest"];
  title?: string;
  actions?: ReactNode;
  /** Only the sentence and the chart, with a count of the warnings and caveats. */
  compact?: boolean;
  /** Its findings' explanations begin closed. */
  folded?: boolean;
}

const hasMarks = ({ comparisons, curves, lines, timeline }: Data) =>
  Boolean(timeline?.sides.length || timeline?.panels.length) ||
  curves.length + lines.length > 0 ||
  comparisons.some((one) => one.cells.length + one.unpaired.length > 0);

function omissionsOf(data: Data): string[] {
  const { left_out } = data;
  const unpaired = unpairedIn(data).length;
  const excluded = left_out.filter((one) => one.code === "excluded");
  const others = left_out.length - excluded.length;
  const reasons = [...new Set(excluded.map((one) => one.reason))].join("; ");
  return [
    unpaired && `${count(unpaired, "case")} with no partner.`,
    excluded.length && `${count(excluded.length, "trial")} excluded (${reasons}).`,
    others && `Runs or trials that could not be used: ${others}.`,
  ].filter((note) => typeof note === "string");
}

export interface FrameProps
  extends FigureProps, Pick<ChartProps, "data" | "normalised" | "onNormalise" | "view" | "onView"> {
  /** The chart types that it may be asked for. A page loads only those that it names. */
  charts: Partial<Charts>;
  /** The answer to a newer request is on its way. */
  outdated?: boolean;
  /** Stands under the title. */
  about?: ReactNode;
}

/** A figure whose numbers are at hand: sentence, findings, chart, table and caveats. */
export function Frame(props: FrameProps) {
  const { charts, data, request, title = data.title, about, actions, compact, folded, outdated, ...scale } = props;
  const [opened, setOpened] = useState<Opened | null>(null);
  const onPaper = useOnPaper();
  const plots = useRef<HTMLDivElement>(null);
  const Chart = data.spec.chart && hasMarks(data) ? charts[data.spec.chart] : undefined;
  const { study, batch, zoom } = request;
  const drawn = { ...data.spec, study, batch, zoom };
  const fetchCsv = () => unwrap(api.POST("/api/v1/figures/csv", { body: drawn, parseAs: "blob" }));
  const common = data.comparisons[0]?.common_labels ?? {};
  const [warnings, omissions] = [warningsIn(data.findings), omissionsOf(data)];
  const words = { title, sentence: data.sentence, warnings: warningLines(warnings), notes: omissions };
  // A timeline's remarks on its clocks would push the chart off the screen.
  const remarks = data.timeline ? data.findings.filter((one) => one.severity === "info") : [];
  return (
    <Box className={outdated ? classes.outdated : undefined} aria-busy={outdated} miw={0}>
      <Section
        title={title}
        about={about}
        actions={
          !onPaper && (
            <>
              {actions}
              {!compact && <CopyLink link={linkTo({ ...drawn, normalised: scale.normalised }, scale.view)} />}
              {!compact && Chart && (
                <ExportMenu fetchCsv={fetchCsv} words={words} charts={plots} disabled={!!outdated} />
              )}
            </>
          )
        }
      >
        <Sentence compact={compact}>{data.sentence}</Sentence>
        {compact ? (
          <WarningCount findings={warnings} />
        ) : onPaper ? (
          <WarningLines findings={warnings} />
        ) : (
          <Findings
            findings={data.findings.filter((one) => !remarks.includes(one))}
            subject={studySubject(data.study_id)}
            folded={folded}
          />
        )}
        {Chart && (
          <Stack ref={plots} className={compact ? classes.compact : undefined} tabIndex={compact ? 0 : undefined}>
            <Chart data={data} request={drawn} onOpen={setOpened} compact={compact} {...scale} />
          </Stack>
        )}
        {compact ? (
          omissions.length > 0 && <Aside>{omissions.join(" ")}</Aside>
        ) : (
          <>
            {!onPaper && <Findings findings={remarks} />}
            {Object.keys(common).length > 0 && (
              <Group gap={6}>
                <Aside>Equal in all trials:</Aside>
                <LabelList labels={common} />
              </Group>
            )}
            <Caveats data={data} />
          </>
        )}
      </Section>
      <TrialDrawer opened={opened} onClose={() => setOpened(null)} />
    </Box>
  );
}
