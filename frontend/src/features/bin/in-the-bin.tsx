import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { count } from "@/lib/numbers";
import { formatMoment } from "@/lib/time";
import { BinnedRunActions, BinnedStudyActions } from "./actions";
import { binnedRunQuery, binnedStudyQuery } from "./queries";

export const isInBin = (error: unknown) => error instanceof ApiError && error.code.endsWith("_in_bin");

interface Props {
  title: string;
  kind: string;
  binned: Schemas["BinnedRun"] | Schemas["BinnedStudy"];
  more: string;
  children: ReactNode;
}

function Notice({ title, kind, binned, more, children }: Props) {
  const when = `${binned.deleted_by} deleted it on ${formatMoment(binned.deleted_at)}. It goes for good on ${formatMoment(binned.purge_at)}.`;
  return (
    <Page title={title}>
      <Card>
        <Empty
          title={`This ${kind} is in the bin`}
          about={`${when} ${more}`}
          actions={
            <>
              {children}
              <ButtonLink to="/bin" variant="default" size="compact-xs">
                Open the bin
              </ButtonLink>
            </>
          }
        />
      </Card>
    </Page>
  );
}

/** In place of a deleted run's page. */
export function RunInTheBin({ run }: { run: string }) {
  return (
    <Loaded query={useQuery(binnedRunQuery(run))}>
      {(found) => (
        <Notice
          title={`#${found.number} ${found.title}`}
          kind="run"
          binned={found}
          more={found.study_in_bin ? `Its study, ${found.study_name}, is there too.` : "Until then it counts nowhere."}
        >
          {found.study_in_bin && (
            <ButtonLink to="/studies/$study" params={{ study: found.study_id }} variant="default" size="compact-xs">
              Go to its study
            </ButtonLink>
          )}
          <BinnedRunActions run={found} />
        </Notice>
      )}
    </Loaded>
  );
}

export function StudyInTheBin({ study }: { study: string }) {
  return (
    <Loaded query={useQuery(binnedStudyQuery(study))}>
      {(found) => (
        <Notice
          title={found.name}
          kind="study"
          binned={found}
          more={`Restoring it brings back its figures and ${count(found.run_count, "run")}. Its schedules stay off.`}
        >
          <BinnedStudyActions study={found} />
        </Notice>
      )}
    </Loaded>
  );
}
