import { Button, Checkbox } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { describeShape } from "@/features/hosts/facts";
import { isAtWork, type Target } from "@/features/hosts/queries";
import { listed } from "@/lib/words";
import { atTarget } from "./queries";
import { Devices, Power } from "./vm-table";

function origin({ created, changed, changes_allowed, vm }: Target): string {
  if (!vm) return "Its host does not list it.";
  if (created) return "pmemdash made it, and destroys it when the target is removed.";
  if (changed) return "pmemdash has changed it, and has not put it back yet.";
  return changes_allowed
    ? "pmemdash may change it, and never destroys it."
    : "pmemdash may not change its devices or its power.";
}

/** A guest's VM, and the controls that change it. */
export function GuestVm({ target }: { target: Target }) {
  const admin = useIsAdmin();
  const { vm } = target;
  const at = atTarget(target.id);
  const state = vm?.power === "on" ? "off" : "on";
  const power = useAction(
    () => unwrap(api.POST("/api/v1/targets/{target}/power", { ...at, body: { state } })),
    ["hosts"],
  );
  const restore = useAction(() => unwrap(api.POST("/api/v1/targets/{target}/restore", at)), ["hosts"]);
  const allow = useAction(
    (changes_allowed: boolean) => unwrap(api.PATCH("/api/v1/targets/{target}", { ...at, body: { changes_allowed } })),
    ["hosts"],
  );
  return (
    <Section
      title="Virtual machine"
      about={origin(target)}
      actions={
        admin &&
        vm && (
          <>
            {target.changed && (
              <ConfirmButton
                small
                label="Put back"
                question={`Put ${vm.name} back?`}
                consequence="The devices that pmemdash gave it are deleted with their data, which takes a shutdown. It is then left on or off, as it was found."
                action={restore}
              />
            )}
            <Button
              variant="default"
              size="compact-xs"
              disabled={!target.changes_allowed || isAtWork(target)}
              loading={power.isPending}
              onClick={() => power.mutate()}
            >
              Power {state}
            </Button>
          </>
        )
      }
    >
      <ErrorCallout error={power.error ?? allow.error} />
      {vm && (
        <Facts
          items={[
            ["Name", vm.name],
            ["Power", <Power vm={vm} />],
            ["Shape", describeShape(vm)],
            ["Addresses", listed(...vm.addresses)],
            ["Devices", vm.devices.length > 0 && <Devices vm={vm} />],
          ]}
        />
      )}
      {admin && !target.created && (
        <Checkbox
          label="Allow changes to this VM"
          description="pmemdash may then add storage, shut it down and start it. It puts the VM back afterwards."
          checked={allow.isPending ? allow.variables : target.changes_allowed}
          onChange={(event) => allow.mutate(event.target.checked)}
        />
      )}
    </Section>
  );
}
