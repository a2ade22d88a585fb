import { useQuery } from "@tanstack/react-query";
import { lazy } from "react";
import { chunk } from "@/api/chunks";
import { OnceInView } from "@/components/ui/once-in-view";
import { publishedStudiesQuery, type SavedFigure } from "@/features/studies/queries";

const FigureCard = lazy(chunk(async () => ({ default: (await import("./figure-card")).FigureCard })));

/** The published figures that a saved one repeats, each with its study's results beside it. */
export function PublishedBeside({ figure: { published = [], study_id, spec } }: { figure: SavedFigure }) {
  const studies = useQuery({ ...publishedStudiesQuery, enabled: published.length > 0 }).data;
  const where = Object.entries(spec.where ?? {}).flatMap(([key, values]) =>
    [values].flat().map((value) => `${key}=${value}`),
  );
  return published.map(({ figure, study_name }) => (
    <OnceInView key={figure.id} title={`Published: ${figure.title}`} height={320}>
      <FigureCard
        figure={figure}
        citation={studies?.find(({ id }) => id === figure.study_id)?.citation ?? study_name}
        from={study_name}
        beside={study_id}
        where={where}
      />
    </OnceInView>
  ));
}
