import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { Redirect } from "@/components/ui/redirect";
import { Builder } from "@/features/compare/builder";
import { AddRuns } from "@/features/runs/add-runs";
import { studiesQuery } from "@/features/studies/queries";
import { StudySelect } from "@/features/studies/study-inputs";
import { count } from "@/lib/numbers";

function LatestStudy() {
  return (
    <Loaded query={useQuery(studiesQuery)}>
      {([latest]) =>
        latest ? (
          <Redirect to="/compare" search={{ study: latest.name }} />
        ) : (
          <Card>
            <Empty title="Nothing to compare yet" about="Add runs of two set-ups to one study." actions={<AddRuns />} />
          </Card>
        )
      }
    </Loaded>
  );
}

export default function ComparePage() {
  const view = useSearch({ from: "/app/compare" });
  const navigate = useNavigate({ from: "/compare" });
  const { study, runs, batch } = view;
  const found = useQuery(studiesQuery).data?.find((one) => one.name === study || one.id === study);
  if (!study && !runs && !batch) {
    return (
      <Page title="Compare">
        <LatestStudy />
      </Page>
    );
  }
  const ticked = count(runs?.length ?? 0, "ticked run");
  return (
    <Page
      title={runs ? ticked : (found?.name ?? study ?? "A batch")}
      actions={
        <>
          <StudySelect
            none={runs ? ticked : "Choose a study"}
            value={study}
            onChange={(name) => void navigate({ search: { study: name } })}
          />
          <ButtonLink variant="default" to="/runs" search={{ study, ticked: runs }}>
            {runs ? "Change runs" : "Its runs"}
          </ButtonLink>
        </>
      }
    >
      <Builder
        key={study}
        view={view}
        onChange={(search) => void navigate({ search, replace: true, resetScroll: false })}
      />
    </Page>
  );
}
