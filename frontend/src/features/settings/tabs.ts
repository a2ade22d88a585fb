/** Each is a child route of /settings. */
export const TABS = [
  { to: "/settings/account", name: "Account", admin: false },
  { to: "/settings/tokens", name: "API tokens", admin: false },
  { to: "/settings/people", name: "People", admin: true },
  { to: "/settings/commands", name: "Commands", admin: true },
  { to: "/settings/notifications", name: "Notifications", admin: true },
  { to: "/settings/audit", name: "Audit log", admin: true },
] as const;
