import { Text } from "@mantine/core";
import { Status } from "@/components/ui/values";
import { type Finding, tally, warningLines, warningsIn } from "./words";

/** For a row of a table. Pointing at it gives the warnings. */
export function WarningCount({ findings }: { findings: Finding[] }) {
  const warnings = warningsIn(findings);
  return (
    warnings.length > 0 && (
      <Text component="div" size="xs" title={warningLines(warnings).join("\n")}>
        <Status look={warnings.every((one) => one.acknowledged) ? "info" : "warning"}>{tally(warnings)}</Status>
      </Text>
    )
  );
}
