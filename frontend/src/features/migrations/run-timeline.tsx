import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import classes from "@/features/compare/controls.module.css";
import { NORMALISED } from "@/features/compare/view";
import { Frame } from "@/features/figures/frame";
import { figureDataQuery } from "@/features/figures/queries";
import { TimelineChart } from "@/features/figures/timeline/timeline";
import { timelineSearch, timelineViewOf } from "@/features/figures/timeline/view";
import { isChanging } from "@/features/runs/status";
import { SaveFigure } from "@/features/studies/save-figure";

/** A run's own migrations, drawn live while it goes on. */
export function RunTimeline({ run }: { run: Schemas["RunDetail"] }) {
  const search = useSearch({ from: "/app/runs/$run" });
  const navigate = useNavigate({ from: "/runs/$run" });
  const change = (part: typeof search) =>
    void navigate({ search: { ...search, ...part }, replace: true, resetScroll: false });
  const normalised = search.scale === NORMALISED;
  const request = { chart: "timeline" as const, runs: [run.id], picks: search.picks, normalised };
  const asked = figureDataQuery(request);
  const query = useQuery({
    ...asked,
    queryKey: [...asked.queryKey, isChanging(run), run.migrations],
    ...(isChanging(run) && { refetchInterval: 1000 }),
    placeholderData: keepPreviousData,
  });
  const study = run.study.name;
  return (
    <Loaded query={query}>
      {(data) => (
        <Frame
          charts={{ timeline: TimelineChart }}
          title="Migration"
          data={data}
          request={request}
          normalised={normalised}
          onNormalise={(on) => change({ scale: on ? NORMALISED : undefined })}
          view={timelineViewOf(search)}
          onView={(view) => change(timelineSearch(view))}
          actions={
            !isChanging(run) && (
              <>
                <ButtonLink variant="default" size="xs" to="/compare" search={{ study, chart: "timeline" }}>
                  Compare migrations
                </ButtonLink>
                <div className={classes.save}>
                  <SaveFigure study={study} spec={data.spec} title={data.title} />
                </div>
              </>
            )
          }
        />
      )}
    </Loaded>
  );
}
