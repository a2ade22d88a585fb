import { Center, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Card, Page } from "@/components/ui/page";
import { Brand } from "@/features/shell/brand";

/** The frame of the pages that come before a sign-in. */
export function Entrance({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <Center component="main" mih="90dvh" p="md">
      <Stack w={400} maw="100%" gap="lg">
        <Center>
          <Brand />
        </Center>
        <Card>
          <Page title={title} about={about}>
            {children}
          </Page>
        </Card>
      </Stack>
    </Center>
  );
}
