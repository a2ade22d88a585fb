import { Text } from "@mantine/core";
import { Callout, Message } from "@/components/ui/callout";
import { Section } from "@/components/ui/page";
import { ALL_CHARTS } from "@/features/figures/charts";
import { Frame } from "@/features/figures/frame";
import { FigureCard } from "@/features/published/figure-card";
import { count } from "@/lib/numbers";
import type { Cited, ReportData, ReportFigure } from "./types";

/** The published studies that a report shows figures of. A place in this list is a reference's number. */
export const citationsOf = ({ figures, published }: ReportData) => [
  ...new Set([...published, ...figures.flatMap((one) => one.published)].map((one) => one.citation)),
];

function Published({ figure, citation, beside, citations }: Cited & { citations: string[] }) {
  const title = `${figure.title} [${citations.indexOf(citation) + 1}]`;
  return (
    <div className="figure">
      <FigureCard figure={{ ...figure, title }} citation={citation} given={beside ?? undefined} />
    </div>
  );
}

function Numbered({ number, ...figure }: ReportFigure & { number: number }) {
  const { title, caption, request, data, problem, missing_run_count: missing } = figure;
  const heading = `Figure ${number}. ${title}`;
  const ticked = request.runs?.length ?? 0;
  const about = [
    caption,
    ticked && `Drawn from ${count(ticked, "chosen run")}, which may belong to other studies.`,
    missing && `It lacks ${count(missing, "chosen run")} that someone deleted.`,
  ]
    .filter(Boolean)
    .join("\n");
  const words = about && <span style={{ whiteSpace: "pre-line" }}>{about}</span>;
  return (
    <div id={`figure-${number}`} className="figure">
      {data ? (
        <Frame
          charts={ALL_CHARTS}
          {...{ data, request }}
          title={heading}
          about={words}
          normalised={request.normalised}
          view={{}}
          onView={() => undefined}
        />
      ) : (
        <Section title={heading} about={words}>
          <Callout tone="error" title="This figure cannot be drawn">
            <Message>{problem ?? ""}</Message>
          </Callout>
        </Section>
      )}
    </div>
  );
}

export function Figures({ report }: { report: ReportData }) {
  const { figures, published, suggested } = report;
  const citations = citationsOf(report);
  const cited = (all: Cited[]) => all.map((one) => <Published key={one.figure.id} {...one} citations={citations} />);
  if (published.length) return cited(published);
  return (
    <>
      {suggested && (
        <Text className="lead-in">
          This study has saved no figure.{" "}
          {figures.length ? "These are the ones that pmemdash suggests for its runs." : "Its runs suggest none."}
        </Text>
      )}
      {figures.map((figure, place) => [
        <Numbered key="own" number={place + 1} {...figure} />,
        ...cited(figure.published),
      ])}
    </>
  );
}
