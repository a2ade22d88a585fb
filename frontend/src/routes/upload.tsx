import { Button } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { ButtonLink } from "@/components/ui/links";
import { Page } from "@/components/ui/page";
import { ForMembers, NotForYou } from "@/features/accounts/only";
import { ImportForm } from "@/features/upload/import-form";
import { firstRules } from "@/features/upload/rules";
import { UploadOutcome } from "@/features/upload/upload-outcome";
import type { Outcome } from "@/features/upload/use-import";

export default function UploadPage() {
  const { study } = useSearch({ from: "/app/upload" });
  // The rules outlast an import, so that the next starts from the same study, labels and roles.
  const [rules, setRules] = useState(() => firstRules(study));
  const [outcome, setOutcome] = useState<Outcome>();
  return (
    <ForMembers otherwise={<NotForYou needs="member" />}>
      <Page
        title="Upload results"
        about={!outcome && "See what your files hold and how they form runs, then import them."}
        actions={
          outcome && (
            <>
              <Button variant="default" onClick={() => setOutcome(undefined)}>
                Import more
              </Button>
              {outcome.studies.length === 1 && (
                <ButtonLink to="/compare" search={{ study: outcome.studies[0] }}>
                  Compare this study
                </ButtonLink>
              )}
            </>
          )
        }
      >
        {outcome ? (
          <UploadOutcome outcome={outcome} />
        ) : (
          <ImportForm rules={rules} onRules={setRules} onDone={setOutcome} />
        )}
      </Page>
    </ForMembers>
  );
}
