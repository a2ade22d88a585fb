import { Button } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { ButtonLink } from "@/components/ui/links";
import { Page } from "@/components/ui/page";
import { UploadForm } from "@/features/upload/upload-form";
import { UploadOutcome } from "@/features/upload/upload-outcome";

export default function UploadPage() {
  const { study } = useSearch({ from: "/app/upload" });
  const [upload, setUpload] = useState<Schemas["UploadOut"]>();
  return (
    <Page
      title="Upload results"
      about={upload && `To the study ${upload.study.name}`}
      actions={
        upload && (
          <>
            <Button variant="default" onClick={() => setUpload(undefined)}>
              Upload more
            </Button>
            <ButtonLink to="/compare" search={{ study: upload.study.name }}>
              Compare this study
            </ButtonLink>
          </>
        )
      }
    >
      {upload && <UploadOutcome upload={upload} />}
      {/* It stays mounted, so that the next upload starts from the same study, labels and roles. */}
      <div hidden={upload !== undefined}>
        <UploadForm study={study} onUploaded={setUpload} />
      </div>
    </Page>
  );
}
