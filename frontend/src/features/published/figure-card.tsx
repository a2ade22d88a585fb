import { Badge, SimpleGrid, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Schemas } from "@/api/types";
import { BETTER } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { Callout, Findings, Message } from "@/components/ui/callout";
import { Loaded } from "@/components/ui/loaded";
import { Folded, Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { chartsOf, isLimit } from "./charts";
import { besideQuery } from "./queries";
import { alone } from "./rows";
import { ValueTable } from "./value-table";

function Outcome({ values, findings, study_name }: Schemas["FigureBeside"]) {
  if (values.some((row) => row.yours.length > 0)) return <Findings findings={findings} />;
  return (
    <Callout tone="info">
      <Message>{`${study_name} has no result for this figure. ${values[0]?.reason ?? ""}`}</Message>
    </Callout>
  );
}

/** One figure: sentence, charts and table. `beside` names a team's study. */
export function FigureCard({ figure, beside }: { figure: Schemas["PublishedFigureOut"]; beside?: string }) {
  const asking = beside !== undefined && figure.values.length > 0;
  const query = useQuery({ ...besideQuery(figure.id, beside ?? ""), enabled: asking });
  const answer = asking && !query.error ? query.data : undefined;
  const rows = useMemo(() => answer?.values ?? figure.values.map(alone), [answer, figure]);
  const charts = useMemo(() => chartsOf(rows), [rows]);
  const matched = rows.some((row) => row.yours.length > 0);
  const legend = [
    figure.values.some(isLimit) && "Hatched: a bound or a best case.",
    matched && "Pale: yours. A whisker is its 95% interval, and dots are its trials.",
  ].filter(Boolean);

  return (
    <Section
      title={figure.title}
      actions={
        <Badge variant="default" tt="none" fw={500}>
          Published
        </Badge>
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
      {asking && <Loaded query={query}>{(data) => <Outcome {...data} />}</Loaded>}
      {rows.length > 0 && (
        <>
          <SimpleGrid cols={{ base: 1, md: Math.min(charts.length, 2) }} spacing="xl" verticalSpacing="md">
            {charts.map(({ title, metric, draw }) => (
              <div key={title} style={{ minWidth: 0 }}>
                <Text fw={600}>{title}</Text>
                <Aside>{BETTER[metric.better] || "\u00a0"}</Aside>
                <Plot name={`${title}. The table below has its figures.`} draw={draw} />
              </div>
            ))}
          </SimpleGrid>
          {legend.length > 0 && <Aside>{legend.join(" ")}</Aside>}
          <Folded title={`Table of ${count(rows.length, "value")}`} open={matched}>
            <ValueTable title={figure.title} rows={rows} beside={answer !== undefined} />
          </Folded>
        </>
      )}
    </Section>
  );
}
