import { Paper, Text } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { type ReactNode, Suspense, useState } from "react";

/** Holds the place of something costly until it is scrolled to and its code is here. */
export function OnceInView({ title, height, children }: { title: string; height: number; children: ReactNode }) {
  const { ref, entry } = useIntersection({ rootMargin: "200px" });
  const [seen, setSeen] = useState(false);
  if (entry?.isIntersecting && !seen) setSeen(true);
  const place = (
    <Paper ref={seen ? undefined : ref} withBorder p="lg" h={height}>
      <Text fw={600}>{title}</Text>
    </Paper>
  );
  return seen ? <Suspense fallback={place}>{children}</Suspense> : place;
}
