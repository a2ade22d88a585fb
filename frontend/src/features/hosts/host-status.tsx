import { TextLink } from "@/components/ui/links";
import { Age, type Look, Status } from "@/components/ui/values";
import type { Host, Target } from "./queries";

const STATES: Record<Host["state"] | Target["state"], [Look, string]> = {
  needs_host_key: ["warning", "Key not confirmed"],
  needs_certificate: ["warning", "Certificate not confirmed"],
  provisioning: ["busy", "Provisioning"],
  unchecked: ["waiting", "Not checked"],
  ready: ["good", "Ready"],
  needs_attention: ["warning", "Needs attention"],
  unreachable: ["error", "Unreachable"],
  off: ["stopped", "Powered off"],
};

export const keyHasChanged = (owner: Host | Target) =>
  Boolean(owner.offered_key?.replaces) || owner.report?.failure?.code === "host_key_changed";

/** Of a host, a guest or a vSphere server. */
export function State({ state, checking }: { state: keyof typeof STATES; checking?: boolean }) {
  const [look, name] = checking ? (["busy", "Checking"] as const) : STATES[state];
  return <Status look={look}>{name}</Status>;
}

export function HostStatus({ host }: { host: Host }) {
  if (keyHasChanged(host)) return <Status look="error">Host key changed</Status>;
  return <State state={host.state} checking={host.checking} />;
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
      ) : hold.owner_kind === "job" ? (
        "a change to a VM"
      ) : (
        `a ${hold.owner_kind}`
      )}
    </span>
  );
}
