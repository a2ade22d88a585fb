import { useQuery } from "@tanstack/react-query";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { AddRuns } from "@/features/runs/add-runs";
import { ImportStudy } from "@/features/studies/import-study";
import { PublishedStudies } from "@/features/studies/published-studies";
import { studiesQuery } from "@/features/studies/queries";
import { NewStudy } from "@/features/studies/study-dialogs";
import { StudyTable } from "@/features/studies/study-table";

export default function StudiesPage() {
  return (
    <Page
      title="Studies"
      about="A study holds runs, with the notes and figures that explain them."
      actions={
        <>
          <ImportStudy />
          <NewStudy />
        </>
      }
    >
      <Loaded query={useQuery(studiesQuery)}>
        {(studies) => (
          <>
            <Card>
              {studies.length ? (
                <StudyTable studies={studies} pageSize={20} />
              ) : (
                <Empty title="No studies of your own yet" about="Your first run starts one." actions={<AddRuns />} />
              )}
            </Card>
            <PublishedStudies />
          </>
        )}
      </Loaded>
    </Page>
  );
}
