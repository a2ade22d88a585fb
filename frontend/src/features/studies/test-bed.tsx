import { Group, SimpleGrid, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { useOnPaper } from "@/components/ui/paper";
import { Facts } from "@/components/ui/values";
import { valueName } from "@/lib/labels";
import { count, formatQuantity } from "@/lib/numbers";
import { testBedQuery } from "./queries";

const MOST = 8;

function Values({ seen, total }: { seen: Schemas["Seen"][]; total: number }) {
  const most = useOnPaper() ? seen.length : MOST;
  const show = (some: typeof seen) => (
    <Group gap="0 16px">
      {some.map(({ value, run_count }, place) => (
        <span key={place}>
          {value}
          {run_count < total && (
            <Text span size="xs" c="dimmed" style={{ whiteSpace: "nowrap" }}>
              {" "}
              ({count(run_count, "run")})
            </Text>
          )}
        </span>
      ))}
    </Group>
  );
  return (
    <>
      {show(seen.slice(0, most))}
      {seen.length > most && (
        <details>
          <summary>{seen.length - most} more</summary>
          {show(seen.slice(most))}
        </details>
      )}
    </>
  );
}

export function TestBedFacts({ bed }: { bed: Schemas["StudyTestBed"] }) {
  const named = (key: string, seen: Schemas["Seen"][]) =>
    seen.map((one) => ({ ...one, value: valueName(key, one.value) }));
  const all: [string, Schemas["Seen"][]][] = [
    ["Machine", bed.machines],
    ["Platform", named("platform", bed.platforms)],
    ["Hypervisor", bed.hypervisors],
    ["Its hardware", bed.host_hardware],
    ["VM", bed.vm_shapes],
    ["Migration", bed.migrations],
    ["CPU", bed.cpu_models],
    ["Logical CPUs", bed.cpu_counts],
    ["Usable memory", bed.memory.map((one) => ({ ...one, value: formatQuantity(one.memory_bytes, "B") }))],
    ["Host name", bed.hostnames],
    ["System", bed.operating_systems],
    ["Kernel", bed.kernels],
    ["Storage", named("storage", bed.storage)],
    ["Volumes", bed.volumes],
    ["Tools", bed.tools],
  ];
  const items = all
    .filter(([, seen]) => seen.length)
    .map(([name, seen]): [string, ReactNode] => [name, <Values seen={seen} total={bed.run_count} />]);
  if (!items.length) {
    return (
      <Text c="dimmed">
        {bed.run_count
          ? "The files do not say what they ran on. Give the runs machine, platform and storage labels."
          : "It is filled in as runs succeed."}
      </Text>
    );
  }
  // With a guest, its host's facts have a column of their own.
  const ofTargets = bed.host_hardware.length > 0 ? items.findIndex(([name]) => name === "CPU") : -1;
  const half = ofTargets > 0 ? ofTargets : items.length > 4 ? Math.ceil(items.length / 2) : items.length;
  return (
    <SimpleGrid cols={{ base: 1, md: half < items.length ? 2 : 1 }} spacing="xl" verticalSpacing={6}>
      {[items.slice(0, half), items.slice(half)].map(
        (column, place) =>
          column.length > 0 && (
            <div key={place}>
              <Facts items={column} />
            </div>
          ),
      )}
    </SimpleGrid>
  );
}

export function TestBed({ study }: { study: string }) {
  const bed = useQuery(testBedQuery(study));
  const runs = bed.data?.run_count;
  return (
    <Section title="Test bed" about={runs ? `From ${count(runs, "run")} that succeeded.` : undefined}>
      <Loaded query={bed}>{(found) => <TestBedFacts bed={found} />}</Loaded>
    </Section>
  );
}
