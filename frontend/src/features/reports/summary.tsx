import { Anchor, Text } from "@mantine/core";
import { Message } from "@/components/ui/callout";
import { Section } from "@/components/ui/page";
import { WarningCount } from "@/features/findings/warning-count";
import { ClaimTable } from "@/features/plans/claims";
import Markdown from "@/features/studies/markdown";
import type { ReportData } from "./types";

export function Summary({ report: { figures, claims, study } }: { report: ReportData }) {
  return (
    <>
      {figures.length === 0 && study.citation === null && <Text>This study has no figure yet.</Text>}
      {figures.map(({ title, data, problem }, place) => (
        <div key={place} className="whole">
          <Text fw={600}>
            <Anchor inherit href={`#figure-${place + 1}`}>
              Figure {place + 1}
            </Anchor>
            . {title}
          </Text>
          <Message>{data?.sentence ?? `It cannot be drawn. ${problem}`}</Message>
          {data && <WarningCount findings={data.findings} />}
        </div>
      ))}
      {claims.length > 0 && <ClaimTable claims={claims} />}
      {study.notes && (
        <Section title="Notes">
          <Markdown>{study.notes}</Markdown>
        </Section>
      )}
    </>
  );
}
