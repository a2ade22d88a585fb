import type { ReactNode } from "react";
import { Card, Empty } from "@/components/ui/page";
import { useIsAdmin, useIsMember, useUser } from "./queries";

interface Props {
  children: ReactNode;
  /** What the others see in its place. */
  otherwise?: ReactNode;
}

/** Around controls that the API would refuse to a viewer. */
export function ForMembers({ children, otherwise }: Props) {
  return useIsMember() ? children : otherwise;
}

export function ForAdmins({ children, otherwise }: Props) {
  return useIsAdmin() ? children : otherwise;
}

/** In place of a whole page. */
export function NotForYou({ needs }: { needs: "member" | "admin" }) {
  const role = useUser()?.role;
  return (
    <Card>
      <Empty title={`This page is for ${needs}s`} about={`You are a ${role}. An admin can change your role.`} />
    </Card>
  );
}
