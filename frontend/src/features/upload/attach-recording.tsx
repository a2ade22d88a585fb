import { lazy, Suspense } from "react";
import { chunk } from "@/api/chunks";
import { DialogButton } from "@/components/ui/dialog-button";
import { Loading } from "@/components/ui/loaded";
import { ForMembers } from "@/features/accounts/only";
import type { Scope } from "./attach-form";

const AttachForm = lazy(chunk(() => import("./attach-form")));

export function AttachRecording({ scope, small }: { scope: Scope; small?: boolean }) {
  return (
    <ForMembers>
      <DialogButton
        label="Attach a host's recording"
        title="Attach a host's recording"
        size={small ? "compact-xs" : undefined}
      >
        {() => (
          <Suspense fallback={<Loading />}>
            <AttachForm scope={scope} />
          </Suspense>
        )}
      </DialogButton>
    </ForMembers>
  );
}
