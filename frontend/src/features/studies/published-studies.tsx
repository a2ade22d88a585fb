import { Badge, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useId } from "react";
import { Loaded } from "@/components/ui/loaded";
import { publishedStudiesQuery } from "./queries";
import classes from "./studies.module.css";

export function PublishedBadge() {
  return (
    <Badge size="sm" radius="sm" variant="default" tt="none" fw={500}>
      Published
    </Badge>
  );
}

export function PublishedStudies() {
  const id = useId();
  return (
    <Loaded query={useQuery(publishedStudiesQuery)}>
      {(studies) =>
        studies.length > 0 && (
          <Stack component="section" aria-labelledby={id} gap="sm" mt="sm">
            <div>
              <Title order={2} id={id}>
                Published reference
              </Title>
              <Text c="dimmed">What others have reported. It is read-only, and never mixed with your runs.</Text>
            </div>
            <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
              {studies.map((study) => (
                <Link key={study.id} to="/studies/$study" params={{ study: study.id }} className={classes.tile}>
                  <PublishedBadge />
                  <Text fw={600}>{study.name}</Text>
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    {study.citation}
                  </Text>
                </Link>
              ))}
            </SimpleGrid>
          </Stack>
        )
      }
    </Loaded>
  );
}
