import type { Schemas } from "@/api/types";

export type Role = Schemas["UserOut"]["role"];

export const ROLES: Record<Role, { name: string; may: string }> = {
  viewer: { name: "Viewer", may: "Reads, compares and exports everything, and changes nothing." },
  member: { name: "Member", may: "Also launches, uploads, edits and comments." },
  admin: { name: "Admin", may: "Also looks after hosts, credentials, volumes, commands, notifications and people." },
};
export const ROLE_CHOICES = Object.entries(ROLES).map(([value, { name }]) => ({ value, label: name }));
