import { SimpleGrid, Stack, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { FigureFrame } from "@/features/studies/figure-frame";
import { PinButton } from "@/features/studies/pin-button";
import { pinnedFiguresQuery, type SavedFigure, useFigurePatch } from "@/features/studies/queries";

function PinnedFigure({ figure }: { figure: SavedFigure }) {
  const pin = useFigurePatch(figure.id);
  return (
    <FigureFrame
      compact
      request={figure.request}
      title={figure.title}
      missing={figure.missing_run_count}
      heading={
        <TextLink to="/figures/$figure" params={{ figure: figure.id }}>
          Figure {figure.number} of {figure.study_name}
        </TextLink>
      }
      actions={<PinButton figure={figure} patch={pin} />}
      problem={<ErrorCallout error={pin.error} />}
    />
  );
}

export function Pinned() {
  const id = useId();
  return (
    <Loaded query={useQuery(pinnedFiguresQuery)}>
      {(figures) =>
        figures.length ? (
          <Stack component="section" aria-labelledby={id} gap={2} my="xs">
            <Title order={2} id={id} pl={4}>
              Pinned figures
            </Title>
            <SimpleGrid cols={{ base: 1, lg: Math.min(figures.length, 2) }}>
              {figures.map((figure) => (
                <PinnedFigure key={figure.id} figure={figure} />
              ))}
            </SimpleGrid>
          </Stack>
        ) : (
          <Section title="Pinned figures" about="Pin a figure on a study's page, and everyone sees it here." />
        )
      }
    </Loaded>
  );
}
