import type { Schemas } from "@/api/types";
import { Folded, Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import {
  describeDevice,
  describeShape,
  describeVolume,
  environmentFacts,
  type Fact,
  hardwareFacts,
} from "@/features/hosts/facts";
import { valueName } from "@/lib/labels";
import { listed } from "@/lib/words";

function Mitigations({ reported }: { reported: Record<string, string> }) {
  const mitigations = Object.entries(reported);
  if (!mitigations.length) return null;
  const exposed = mitigations.filter(([, word]) => word.startsWith("Vulnerable")).length;
  return (
    <Folded title={`CPU mitigations (${listed(`${mitigations.length} reported`, exposed && `${exposed} vulnerable`)})`}>
      <Facts items={mitigations} />
    </Folded>
  );
}

/** A target, as it was when the run began. */
export function RunEnvironment({ target }: { target: Schemas["RunDetail"]["targets"][number] }) {
  const { environment, host_environment: host } = target;
  const volumes = Object.entries(target.volumes);
  const options: Fact[] = [
    ...volumes.map(([role, { facts }]): Fact => [`Mount of ${role}`, facts?.mount_options?.replaceAll(",", ", ")]),
    ["Kernel", environment?.kernel_options],
  ];
  return (
    <Section title={`Environment of ${target.name}`}>
      <Facts
        items={[
          ...volumes.map(([role, { name, path, facts }]): Fact => [
            `Volume for ${role}`,
            listed(
              `${name} at ${path}`,
              facts?.medium && `medium ${valueName("storage", facts.medium)}`,
              describeVolume(facts),
            ),
          ]),
          ["VM", host?.vm && describeShape(host.vm)],
          ["Its devices", listed(...(host?.vm?.devices.map(describeDevice) ?? []))],
          ...environmentFacts(environment),
          ["BIOS profile", !host?.hardware && host?.bios_profile],
          ["Tools", listed(...Object.entries(environment?.tools ?? {}).map((tool) => tool.join(" ")))],
        ]}
      />
      {options.some(([, text]) => text) && (
        <Folded title="Mount and kernel options">
          <Facts items={options} />
        </Folded>
      )}
      <Mitigations reported={environment?.mitigations ?? {}} />
    </Section>
  );
}

/** The hypervisor under a guest. */
export function HostEnvironment({ host }: { host: Schemas["HostEnvironment"] | null }) {
  if (!host?.hardware) return null;
  return (
    <Section title={`The host, ${host.host}`}>
      <Facts items={[...hardwareFacts(host.hardware), ["BIOS profile", host.bios_profile]]} />
      {host.hardware.kernel_options && (
        <Folded title="Kernel options">
          <Facts items={[["Kernel", host.hardware.kernel_options]]} />
        </Folded>
      )}
      <Mitigations reported={host.hardware.mitigations} />
    </Section>
  );
}
