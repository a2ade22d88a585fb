import type { Schemas } from "@/api/types";
import { Callout, Message } from "@/components/ui/callout";
import { Aside, Status } from "@/components/ui/values";
import { count } from "@/lib/numbers";

export const VERDICTS = {
  shown: { tone: "good", sign: "✓" },
  refuted: { tone: "error", sign: "✗" },
  undecided: { tone: "warning", sign: "?" },
} as const;

/** One case's verdict, in a table. */
export function Verdict({ claim }: { claim: Pick<Schemas["ClaimResult"], "verdict" | "sentence" | "more_trials"> }) {
  return (
    <span title={claim.sentence}>
      <Status look={VERDICTS[claim.verdict].tone}>{claim.verdict}</Status>
      {claim.more_trials !== null && <Aside>about {count(claim.more_trials, "more trial")} a side</Aside>}
    </span>
  );
}

/** The verdict over all cases. */
export function OverallVerdict({ claim }: { claim: Schemas["ClaimResult"] | null }) {
  return (
    claim && (
      <div data-caption>
        <Callout tone={VERDICTS[claim.verdict].tone}>
          <Message>{claim.sentence}</Message>
        </Callout>
      </div>
    )
  );
}
