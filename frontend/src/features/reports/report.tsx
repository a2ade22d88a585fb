import { Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { TestBedFacts } from "@/features/studies/test-bed";
import { count } from "@/lib/numbers";
import { fromTo } from "@/lib/ranges";
import { formatDay } from "@/lib/time";
import { citationsOf, Figures } from "./figures";
import { AllFindings } from "./findings";
import { Method } from "./method";
import { Summary } from "./summary";
import type { ReportData } from "./types";

function Masthead({ study, made_at, version, method }: ReportData) {
  const days = [method.first_measured_at, method.last_measured_at].flatMap((at) => (at ? formatDay(at) : []));
  const measured = days.length ? `, measured ${fromTo(days)}` : "";
  return (
    <header>
      <Text c="dimmed">Performance study · {formatDay(made_at)}</Text>
      <Title order={1}>{study.name}</Title>
      <Text c="dimmed">
        {study.citation ?? `${count(study.run_count, "run")}${measured}.`} Report by pmemdash {version}.
      </Text>
    </header>
  );
}

/** A study, laid out as a paper. */
export function Report({ report }: { report: ReportData }) {
  const citations = citationsOf(report);
  const isMeasured = report.study.citation === null;
  const chapters: [string, ReactNode][] = [
    ["Summary", <Summary report={report} />],
    ["Test bed", isMeasured && <TestBedFacts bed={report.test_bed} />],
    ["Method", isMeasured && <Method method={report.method} />],
    ["Figures", <Figures report={report} />],
    ["Findings", isMeasured && <AllFindings report={report} />],
    [
      "References",
      citations.length > 0 &&
        citations.map((citation, place) => (
          <Text key={citation}>
            [{place + 1}] {citation}
          </Text>
        )),
    ],
  ];
  return (
    <main>
      <Masthead {...report} />
      {chapters
        .filter(([, body]) => body)
        .map(([title, body], place) => (
          <section key={title} className="chapter" aria-label={title}>
            <Title order={2}>
              {place + 1}. {title}
            </Title>
            <Stack>{body}</Stack>
          </section>
        ))}
    </main>
  );
}
