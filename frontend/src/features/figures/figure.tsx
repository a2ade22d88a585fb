import { Skeleton } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { chunk } from "@/api/chunks";
import { Loaded, Loading } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import type { BAR_CHARTS } from "./bars";
import type { FigureProps, FrameProps } from "./frame";
import { figureDataQuery } from "./queries";
import type { TimelineView } from "./timeline/view";

type Render = (frame: Pick<FrameProps, "charts"> & { Frame: (props: FrameProps) => ReactNode }) => ReactNode;

/** A component that hands the frame and a set of charts to its child, once their code is here. */
const loaderOf = (loadCharts: () => Promise<FrameProps["charts"]>) =>
  lazy(
    chunk(async () => {
      const [{ Frame }, charts] = await Promise.all([import("./frame"), loadCharts()]);
      return { default: ({ children }: { children: Render }) => children({ Frame, charts }) };
    }),
  );

// Most figures are bars; their pages do without the code of curves and timelines.
const WithBars = loaderOf(async () => (await import("./bars")).BAR_CHARTS);
const WithAllCharts = loaderOf(async () => (await import("./charts")).ALL_CHARTS);
const BARS: Record<keyof typeof BAR_CHARTS, true> = { ratio: true, values: true, breakdown: true };

/** A whole figure. It reads no URL, so any page can hold one. Its code and its numbers load side by side. */
export function Figure(props: FigureProps) {
  const [normalised, setNormalised] = useState(props.request.normalised);
  const [view, setView] = useState<TimelineView>({ picks: props.request.picks });
  // Bars are normalised in the page, and a timeline by the API.
  const isTimeline = props.request.chart === "timeline";
  const request = isTimeline ? { ...props.request, normalised, picks: view.picks } : props.request;
  const query = useQuery({ ...figureDataQuery(request), placeholderData: isTimeline ? keepPreviousData : undefined });
  const chart = query.data?.spec.chart ?? request.chart;
  const WithCode = !chart || chart in BARS ? WithBars : WithAllCharts;
  const waiting = (
    <Section title={props.title ?? "Figure"} actions={props.actions}>
      {query.error ? <Loaded query={query}>{() => null}</Loaded> : <Loading />}
      {!query.error && <Skeleton h={props.compact ? 120 : 200} />}
    </Section>
  );
  return (
    <Suspense fallback={waiting}>
      <WithCode>
        {({ Frame, charts }) =>
          query.data === undefined ? (
            waiting
          ) : (
            <Loaded query={query}>
              {(data) => (
                <Frame
                  {...props}
                  {...{ charts, data, normalised, view }}
                  onNormalise={setNormalised}
                  onView={setView}
                />
              )}
            </Loaded>
          )
        }
      </WithCode>
    </Suspense>
  );
}
