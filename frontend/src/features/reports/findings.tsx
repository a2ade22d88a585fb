import { Text } from "@mantine/core";
import { Findings } from "@/features/findings/findings";
import { distinct, type Finding } from "@/features/findings/words";
import { numbered } from "@/lib/ranges";
import type { ReportData } from "./types";

const at = (place: string, finding: Finding) => ({ ...finding, message: `${place}: ${finding.message}` });

/** Each finding once, with the numbers of all the lists that have it. */
function gathered(noun: string, lists: Finding[][]): Finding[] {
  const found = new Map<string, { finding: Finding; numbers: number[] }>();
  lists.forEach((findings, place) => {
    for (const finding of distinct(findings)) {
      const key = JSON.stringify([finding.code, finding.message, finding.acknowledged?.id]);
      found.set(key, { finding, numbers: [...(found.get(key)?.numbers ?? []), place + 1] });
    }
  });
  return [...found.values()].map(({ finding, numbers }) => at(numbered(noun, numbers), finding));
}

export function AllFindings({ report: { figures, claims, run_findings } }: { report: ReportData }) {
  // A figure or a claim shows its runs' warnings where it stands. Here they are listed under the runs alone.
  const isOwn = ({ code, message, acknowledged }: Finding) =>
    acknowledged || !run_findings.some(({ finding }) => finding.code === code && message.endsWith(finding.message));
  const ofFigures = figures.map(({ data, published }) =>
    [data, ...published.map((one) => one.beside)].flatMap((answer) => answer?.findings ?? []).filter(isOwn),
  );
  const findings = [
    ...gathered("Figure", ofFigures),
    ...distinct(claims.flatMap((claim) => claim.findings).filter(isOwn)).map((finding) => at("Claims", finding)),
    ...run_findings.map(({ finding, run_numbers }) => at(numbered("Run", run_numbers), finding)),
  ];
  return (
    <>
      <Text className="lead-in">
        pmemdash checks each run and each comparison for what can make a result mislead.{" "}
        {findings.length ? "It found the following." : "It found nothing."}
      </Text>
      <Findings findings={findings} />
    </>
  );
}
