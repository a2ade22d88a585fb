import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { describeLogin } from "./facts";

export const fingerprintOf = (proof?: { fingerprint: string } | null) =>
  proof && (
    <Text span ff="monospace" size="xs" style={{ overflowWrap: "anywhere" }}>
      {proof.fingerprint}
    </Text>
  );

export const describeAccess = (login: Schemas["GuestLoginOut"] & { address?: string }) =>
  `${describeLogin({ address: "", host_key: null, ...login })}, by ${login.auth}${login.sudo ? ", with sudo" : ""}`;

export const loginFacts = (ssh: Schemas["SshOut"] | null): [string, ReactNode][] => [
  ["Login", ssh && describeAccess(ssh)],
  ["Pinned key", fingerprintOf(ssh?.host_key)],
  ["Jump host", ssh?.jump && describeLogin(ssh.jump)],
  ["Its pinned key", fingerprintOf(ssh?.jump?.host_key)],
];
