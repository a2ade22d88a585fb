import { Box, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import type { Schemas } from "@/api/types";
import { Caption } from "@/components/charts/caption";
import { BETTER } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { Message } from "@/components/ui/callout";
import { Loaded } from "@/components/ui/loaded";
import { Folded, Section } from "@/components/ui/page";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { ExportMenu } from "@/features/figures/export-menu";
import { Findings, WarningLines } from "@/features/findings/findings";
import { warningLines } from "@/features/findings/words";
import { PublishedBadge } from "@/features/studies/published-studies";
import { count } from "@/lib/numbers";
import { chartsOf, isLimit } from "./charts";
import { besideQuery, fetchCsv } from "./queries";
import { alone } from "./rows";
import { ValueTable } from "./value-table";

function Outcome({ values, findings, study_id, study_name }: Schemas["FigureBeside"]) {
  const onPaper = useOnPaper();
  if (values.some((row) => row.yours.length > 0)) {
    return onPaper ? (
      <WarningLines findings={findings} />
    ) : (
      <Findings findings={findings} subject={{ study: study_id }} />
    );
  }
  return (
    <Aside>
      <Message>{`${study_name} has no result for this figure. ${values[0]?.reason ?? ""}`}</Message>
    </Aside>
  );
}

interface Props {
  figure: Schemas["PublishedFigureOut"];
  citation: string;
  /** The published study's name, where the page does not give it. */
  from?: string;
  /** The name or id of a team's study. */
  beside?: string;
  /** KEY=VALUE pairs that its results must have. */
  where?: string[];
  /** Those results, when they are at hand already. */
  given?: Schemas["FigureBeside"];
}

/** One figure: sentence, charts and table. */
export function FigureCard({ figure, citation, from, beside, where, given }: Props) {
  const onPaper = useOnPaper();
  const drawn = useRef<HTMLDivElement>(null);
  const asking = beside !== undefined && figure.values.length > 0;
  const query = useQuery({ ...besideQuery(figure.id, beside ?? "", where), enabled: asking });
  const answer = asking && !query.error ? query.data : given;
  const rows = useMemo(() => answer?.values ?? figure.values.map(alone), [answer, figure]);
  const charts = useMemo(() => chartsOf(rows), [rows]);
  const matched = rows.some((row) => row.yours.length > 0);
  const legend = [
    figure.values.some(isLimit) && "Hatched: a bound or a best case.",
    figure.values.some(({ derived }) => derived?.includes(",000 bytes")) && "The axis counts bytes in powers of 1024.",
    matched && "Pale: yours. A whisker is its 95% interval, and dots are its trials.",
  ].filter(Boolean);
  const differences = new Set(rows.flatMap((row) => row.yours.flatMap((match) => match.differences)));
  const notes = [
    figure.note,
    `Published: ${citation}`,
    matched && `Yours: ${answer?.study_name}.`,
    differences.size > 0 && `Your labels: ${[...differences].join("; ")}.`,
    ...new Set(rows.map((row) => row.basis)),
  ].filter((note): note is string => Boolean(note));
  const warnings = warningLines(answer?.findings ?? []);

  return (
    <Section
      title={figure.title}
      about={from && `From ${from}`}
      actions={
        <>
          <PublishedBadge />
          {rows.length > 0 && !onPaper && (
            <ExportMenu
              fetchCsv={() => fetchCsv(figure.id, answer?.study_id, where)}
              words={{ title: `Published: ${figure.title}`, sentence: figure.sentence, warnings, notes }}
              charts={drawn}
            />
          )}
        </>
      }
    >
      <Text fz={{ base: "md", sm: "lg" }} fw={500} lh={1.45} lts="-0.01em" maw="62em">
        {figure.sentence}
      </Text>
      {figure.note && (
        <Text c="dimmed" maw="72em">
          {figure.note}
        </Text>
      )}
      {given && <Outcome {...given} />}
      {asking && <Loaded query={query}>{(data) => <Outcome {...data} />}</Loaded>}
      {rows.length > 0 && (
        <Stack ref={drawn} gap="sm">
          <div style={{ columns: `26rem ${Math.min(charts.length, 2)}`, columnGap: "2rem" }}>
            {charts.map(({ title, metric, draw }) => (
              <Box key={title} pb="xs" style={{ breakInside: "avoid" }}>
                <Caption>
                  <Text span fw={600} c="var(--mantine-color-text)">
                    {title}
                  </Text>
                  {BETTER[metric.better] && ` · ${BETTER[metric.better]}`}
                </Caption>
                <Plot name={`${title}. The table below has its figures.`} draw={draw} />
              </Box>
            ))}
          </div>
          {legend.length > 0 && <Caption>{legend.join(" ")}</Caption>}
          <Folded title={`Table of ${count(rows.length, "value")}`} open={matched}>
            <ValueTable title={figure.title} rows={rows} beside={answer !== undefined} />
          </Folded>
        </Stack>
      )}
    </Section>
  );
}
