import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { specToSearch } from "@/features/compare/view";
import { Verdict } from "@/features/figures/bars/verdict";
import { studySubject } from "@/features/findings/acknowledge";
import { Findings, WarningLines } from "@/features/findings/findings";
import { warningsIn } from "@/features/findings/words";
import { listed } from "@/lib/words";
import { claimsQuery } from "./queries";

type Claim = Schemas["ClaimOut"];

function tally(claims: Claim[]): string {
  const of = (verdict: Claim["verdict"]) => claims.filter((claim) => claim.verdict === verdict).length;
  return `${listed(...(["shown", "refuted", "undecided"] as const).map((word) => of(word) && `${of(word)} ${word}`))}.`;
}

function Statement({ text, sentence, comparison }: Claim) {
  return (
    <>
      {comparison ? (
        <TextLink
          to="/compare"
          search={{ study: comparison.study ?? undefined, ...specToSearch({ ...comparison, chart: "ratio" }) }}
        >
          {text}
        </TextLink>
      ) : (
        text
      )}
      <Aside>
        <Message>{sentence}</Message>
      </Aside>
    </>
  );
}

export function ClaimTable({ claims, study }: { claims: Claim[]; study?: string }) {
  const onPaper = useOnPaper();
  const warnings = warningsIn(claims.flatMap(({ findings }) => findings));
  return (
    <Section title="Claims" about={tally(claims)}>
      {onPaper ? (
        <WarningLines findings={warnings} />
      ) : (
        <Findings findings={warnings} subject={studySubject(study)} folded />
      )}
      <DataTable
        name="claims"
        rows={claims}
        columns={[
          { title: "Verdict", width: 120, cell: (claim) => <Verdict claim={{ ...claim, more_trials: null }} /> },
          { title: "Claim", cell: (claim) => <Statement {...claim} /> },
        ]}
      />
    </Section>
  );
}

/** Nothing, for a plan that makes none. */
export function Claims({ study, batch }: { study: string; batch?: string }) {
  const query = useQuery(claimsQuery(study, batch));
  return <Loaded query={query}>{(claims) => claims.length > 0 && <ClaimTable claims={claims} study={study} />}</Loaded>;
}
