import { TextLink } from "@/components/ui/links";
import { Age, type Look, Status } from "@/components/ui/values";
import type { Host } from "./queries";

const STATES: Record<Host["state"], [Look, string]> = {
  needs_host_key: ["warning", "Key not confirmed"],
  unchecked: ["waiting", "Not checked"],
  ready: ["good", "Ready"],
  needs_attention: ["warning", "Needs attention"],
  unreachable: ["error", "Unreachable"],
};

export const keyHasChanged = (host: Host) =>
  Boolean(host.offered_key?.replaces) || host.report?.failure?.code === "host_key_changed";

export function HostStatus({ host }: { host: Host }) {
  if (keyHasChanged(host)) return <Status look="error">Host key changed</Status>;
  if (host.checking) return <Status look="busy">Checking</Status>;
  const [look, name] = STATES[host.state];
  return <Status look={look}>{name}</Status>;
}

export function Holder({ hold }: { hold: Host["hold"] }) {
  if (!hold) return <span>Idle</span>;
  return (
    <span>
      Taken <Age of={hold.since} /> by{" "}
      {hold.owner_kind === "run" ? (
        <TextLink to="/runs/$run" params={{ run: hold.owner_id }} underline="always">
          a run
        </TextLink>
      ) : (
        `a ${hold.owner_kind}`
      )}
    </span>
  );
}
