import { Group, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { lazy, Suspense } from "react";
import { chunk } from "@/api/chunks";
import { IconChartBar, IconPlayerPlay, IconUpload } from "@/components/ui/icons";
import { ButtonLink } from "@/components/ui/links";
import { Loaded, Loading } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Age } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { AuditLink } from "@/features/audit/audit-link";
import { DeleteStudy } from "@/features/bin/delete";
import { isInBin, StudyInTheBin } from "@/features/bin/in-the-bin";
import { StudyPlan } from "@/features/plans/study-plan";
import { StudyExport } from "@/features/reports/export-menu";
import { Notes, Prose } from "@/features/studies/notes";
import { PublishedBadge } from "@/features/studies/published-studies";
import { type Study, studyQuery } from "@/features/studies/queries";
import { RenameStudy } from "@/features/studies/study-dialogs";
import { StudyFigures } from "@/features/studies/study-figures";
import { StudyRuns } from "@/features/studies/study-runs";
import { TestBed } from "@/features/studies/test-bed";
import { count } from "@/lib/numbers";

const PublishedFigures = lazy(chunk(() => import("@/features/published/published-figures")));

function Measured({ study }: { study: Study }) {
  const search = { study: study.name };
  return (
    <Page
      title={study.name}
      about={
        <Group gap="sm">
          <span>
            {count(study.run_count, "run")}
            {study.last_run_at && (
              <>
                , the last added <Age of={study.last_run_at} />
              </>
            )}
          </span>
          <RenameStudy study={study} />
          <AuditLink subject={study.id} about={`study ${study.name}`} />
          <DeleteStudy study={study} />
        </Group>
      }
      actions={
        study.run_count > 0 && (
          <>
            <StudyExport study={study} />
            <ForMembers>
              <ButtonLink to="/upload" search={search} variant="default" leftSection={<IconUpload size={16} />}>
                Upload
              </ButtonLink>

              <ButtonLink to="/launch" search={search} variant="default" leftSection={<IconPlayerPlay size={16} />}>
                Launch
              </ButtonLink>
            </ForMembers>
            <ButtonLink to="/compare" search={search} leftSection={<IconChartBar size={16} />}>
              New figure
            </ButtonLink>
          </>
        )
      }
    >
      <StudyPlan study={study} />
      <Notes study={study} />
      <StudyFigures study={study} />
      {study.run_count > 0 && <TestBed study={study.id} />}
      <StudyRuns study={study} />
    </Page>
  );
}

function Published({ study }: { study: Study }) {
  return (
    <Page
      title={study.name}
      about={
        <Stack gap={6} maw="46rem" style={{ overflowWrap: "anywhere" }}>
          {study.citation}
          <PublishedBadge />
        </Stack>
      }
      actions={<StudyExport study={study} />}
    >
      {study.notes && (
        <Section title="Notes">
          <Prose>{study.notes}</Prose>
        </Section>
      )}
      <Suspense fallback={<Loading />}>
        <PublishedFigures study={study} />
      </Suspense>
    </Page>
  );
}

export default function StudyPage() {
  const wanted = useParams({ from: "/app/studies/$study" }).study;
  const study = useQuery(studyQuery(wanted));
  if (isInBin(study.error)) return <StudyInTheBin study={wanted} />;
  return (
    <Loaded query={study}>
      {(found) => (found.citation === null ? <Measured study={found} /> : <Published study={found} />)}
    </Loaded>
  );
}
