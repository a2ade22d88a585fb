import { Stack, Text, UnstyledButton, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { ErrorCallout } from "@/components/ui/callout";
import * as icons from "@/components/ui/icons";
import { useIsMember, useSignOut, useUser } from "@/features/accounts/queries";
import classes from "./shell.module.css";

const PAGES = [
  { to: "/", name: "Home", Icon: icons.IconHome },
  { to: "/studies", name: "Studies", Icon: icons.IconNotebook },
  { to: "/compare", name: "Compare", Icon: icons.IconChartBar },
  { to: "/history", name: "History", Icon: icons.IconHistory },
  { to: "/runs", name: "Runs", Icon: icons.IconList },
  { to: "/plans", name: "Plans", Icon: icons.IconListCheck },
  { to: "/launch", name: "Launch", Icon: icons.IconPlayerPlay },
  { to: "/upload", name: "Upload", Icon: icons.IconUpload },
  { to: "/queue", name: "Queue", Icon: icons.IconClock },
  { to: "/hosts", name: "Hosts", Icon: icons.IconServer },
] as const;

export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const user = useUser();
  const isMember = useIsMember();
  const signOut = useSignOut();
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  return (
    <Stack gap={2} flex={1}>
      {PAGES.filter(({ to }) => isMember || (to !== "/launch" && to !== "/upload")).map(({ to, name, Icon }) => (
        <Link key={to} to={to} className={classes.item} onClick={onNavigate}>
          <Icon size={17} /> {name}
        </Link>
      ))}
      <Text size="xs" c="dimmed" mt="auto" px={10} py={6} truncate>
        Signed in as {user?.username}
      </Text>
      <Link to="/status" className={classes.item} onClick={onNavigate}>
        <icons.IconActivity size={17} /> Status
      </Link>
      <Link to="/bin" className={classes.item} onClick={onNavigate}>
        <icons.IconTrash size={17} /> Bin
      </Link>
      <Link to="/settings" className={classes.item} onClick={onNavigate}>
        <icons.IconSettings size={17} /> Settings
      </Link>
      <UnstyledButton className={classes.item} onClick={() => setColorScheme(dark ? "light" : "dark")}>
        {dark ? <icons.IconSun size={17} /> : <icons.IconMoon size={17} />} {dark ? "Light" : "Dark"} theme
      </UnstyledButton>
      <UnstyledButton className={classes.item} onClick={() => signOut.mutate()}>
        <icons.IconLogout size={17} /> Sign out
      </UnstyledButton>
      <ErrorCallout error={signOut.error} />
    </Stack>
  );
}
