import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { Target } from "@/features/hosts/queries";

function fate({ created, changed }: Target): string {
  if (created) return "pmemdash made this VM, so it is destroyed, with its disks and all that they hold.";
  if (changed)
    return "The VM is not destroyed. It is put back: the devices that pmemdash gave it are deleted with their data, and its power is restored.";
  return "The VM is not destroyed, and nothing in it is touched.";
}

export function RemoveGuest({ target }: { target: Target }) {
  const navigate = useNavigate();
  const removal = (forget: boolean) => ({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/targets/{target}", { params: { path: { target: target.id }, query: { forget } } })),
    onSuccess: () => navigate({ to: "/hosts/$host", params: { host: target.host } }),
  });
  const remove = useMutation(removal(false));
  const forget = useMutation(removal(true));
  return (
    <>
      {target.job?.kind === "remove_target" && target.job.failure && (
        <ConfirmButton
          label="Only forget it"
          question={`Forget ${target.name}?`}
          consequence="The VM stays on its host as it is now, with any devices that pmemdash gave it."
          action={forget}
        />
      )}
      <ConfirmButton
        label={target.created ? "Destroy VM" : "Remove target"}
        question={`${target.created ? "Destroy" : "Remove the target"} ${target.name}?`}
        consequence={`${fate(target)} Its runs and their results stay.`}
        action={remove}
      />
    </>
  );
}
