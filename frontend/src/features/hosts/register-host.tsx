import { SegmentedControl, Stack, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { ChooseServer } from "@/features/vsphere/choose-server";
import { HostForm } from "./host-form";

const KINDS = {
  Linux: "Benchmarks run on the machine itself, over SSH.",
  Windows: "Benchmarks run on the machine itself, over OpenSSH and PowerShell.",
  KVM: "Benchmarks run in its VMs. pmemdash talks to libvirt over SSH.",
  ESXi: "Benchmarks run in its VMs. Register its vCenter, or the host itself, once. Then pick hosts.",
};

export function RegisterHost() {
  const navigate = useNavigate();
  const [kind, setKind] = useState<keyof typeof KINDS>("Linux");
  return (
    <Stack>
      <Stack gap={6}>
        <SegmentedControl
          aria-label="Kind of host"
          fullWidth
          data={Object.keys(KINDS)}
          value={kind}
          onChange={(chosen) => setKind(chosen as typeof kind)}
        />
        <Text c="dimmed">{KINDS[kind]}</Text>
      </Stack>
      {kind === "ESXi" ? (
        <ChooseServer />
      ) : (
        <HostForm
          preset={{ kind: kind === "KVM" ? "kvm" : "native", system: kind === "Windows" ? "windows" : "linux" }}
          onDone={({ name }) => void navigate({ to: "/hosts/$host", params: { host: name } })}
        />
      )}
    </Stack>
  );
}
