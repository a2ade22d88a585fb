import { AppShell, Box, Burger, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Outlet, useRouter } from "@tanstack/react-router";
import { useEffect } from "react";
import { Loaded } from "@/components/ui/loaded";
import { authQuery } from "@/features/accounts/queries";
import { SearchButton } from "@/features/search/search-button";
import { Brand } from "./brand";
import { Navigation } from "./navigation";
import classes from "./shell.module.css";

/** The frame of every page that needs a sign-in. */
export function Shell() {
  const auth = useQuery(authQuery);
  const router = useRouter();
  const [menuOpen, menu] = useDisclosure();
  const signedOut = auth.data?.user === null;
  useEffect(() => {
    const { href, pathname } = router.latestLocation;
    if (signedOut && pathname !== "/sign-in") {
      void router.navigate({ to: "/sign-in", search: { next: href === "/" ? undefined : href }, replace: true });
    }
  }, [signedOut, router]);

  if (!auth.data?.user) {
    return (
      <Box p="xl">
        <Loaded query={auth}>{() => null}</Loaded>
      </Box>
    );
  }
  return (
    <AppShell
      header={{ height: { base: 52, sm: 0 } }}
      navbar={{ width: 208, breakpoint: "sm", collapsed: { mobile: !menuOpen } }}
      transitionDuration={0}
      padding={{ base: "sm", sm: "xl" }}
      style={{ "--app-shell-border-color": "var(--line)" }}
    >
      <a href="#content" className={classes.skip}>
        Skip to the content
      </a>
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="sm" justify="space-between">
          <Brand />
          <Burger opened={menuOpen} onClick={menu.toggle} size="sm" aria-label="Menu" aria-expanded={menuOpen} />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="sm" visibleFrom={menuOpen ? undefined : "sm"}>
        <Box visibleFrom="sm" px={8} pt={8} pb="lg">
          <Brand />
        </Box>
        <SearchButton onOpen={menu.close} />
        <Navigation onNavigate={menu.close} />
      </AppShell.Navbar>
      <AppShell.Main>
        <Box id="content" tabIndex={-1} maw={1200} mx="auto" style={{ outline: "none" }}>
          <Outlet />
        </Box>
      </AppShell.Main>
    </AppShell>
  );
}
