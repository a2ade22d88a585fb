import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { Host } from "./queries";

export function RemoveHost({ host }: { host: Host }) {
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/hosts/{host}", { params: { path: { host: host.id } } })),
    onSuccess: () => navigate({ to: "/hosts" }),
  });
  const forgotten =
    host.kind === "native"
      ? "Its credentials and its list of volumes are forgotten."
      : "Its credentials and its targets are forgotten. No VM is destroyed.";
  return (
    <ConfirmButton
      label="Remove host"
      question={`Remove ${host.name}?`}
      consequence={`${forgotten} Its runs and their results stay.`}
      action={remove}
    />
  );
}
