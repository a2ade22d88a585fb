import { Stack, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";

/** A titled part of a figure, below its chart. */
export function Part({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  const id = useId();
  const order = useOnPaper() ? 4 : 3;
  return (
    <Stack component="section" aria-labelledby={id} gap={4} mt="xs">
      <Title order={order} size="h3" id={id}>
        {title}
      </Title>
      {about && <Aside>{about}</Aside>}
      {children}
    </Stack>
  );
}
