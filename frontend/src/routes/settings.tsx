import { Tabs } from "@mantine/core";
import { Outlet, useLocation, useNavigate } from "@tanstack/react-router";
import { Page } from "@/components/ui/page";
import { Redirect } from "@/components/ui/redirect";
import { NotForYou } from "@/features/accounts/only";
import { useIsAdmin } from "@/features/accounts/queries";
import { TABS } from "@/features/settings/tabs";

export default function SettingsPage() {
  const isAdmin = useIsAdmin();
  const navigate = useNavigate();
  const path = useLocation().pathname.replace(/\/$/, "");
  const current = TABS.find((tab) => tab.to === path);
  if (path === "/settings") return <Redirect to={TABS[0].to} />;
  return (
    <Page title="Settings">
      <Tabs value={current?.to ?? null} onChange={(to) => void navigate({ to: TABS.find((tab) => tab.to === to)?.to })}>
        <Tabs.List>
          {TABS.filter((tab) => isAdmin || !tab.admin).map(({ to, name }) => (
            <Tabs.Tab key={to} value={to}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {current && (
          <Tabs.Panel value={current.to} pt="md">
            {current.admin && !isAdmin ? <NotForYou needs="admin" /> : <Outlet />}
          </Tabs.Panel>
        )}
      </Tabs>
    </Page>
  );
}
