import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Folded } from "@/components/ui/page";
import { Caveats } from "@/features/figures/caveats";
import { ALL_CHARTS } from "@/features/figures/charts";
import { Frame } from "@/features/figures/frame";
import { figureDataQuery } from "@/features/figures/queries";
import { timelineSearch, timelineViewOf } from "@/features/figures/timeline/view";
import { AddRuns } from "@/features/runs/add-runs";
import { SaveFigure } from "@/features/studies/save-figure";
import { flags, shellCommand } from "@/lib/shell";
import { Controls } from "./controls";
import classes from "./controls.module.css";
import { optionsQuery } from "./queries";
import { Unfinished } from "./unfinished";
import { type CompareView, NORMALISED, proposedFor, requestOf, scopeOf } from "./view";

interface Props {
  view: CompareView;
  onChange: (view: CompareView) => void;
}

/** Shown only where `pmemdash compare` can ask exactly the same. */
function Command({ view }: { view: CompareView }) {
  const { study, metric, by, baseline, chart } = view;
  if (!study || !metric || !by || !baseline || (chart !== "ratio" && chart !== "values")) return null;
  if (view.runs || view.batch) return null;
  const command = [
    ["pmemdash", "compare", "--study", study, "--metric", metric, "--by", by, "--baseline", baseline],
    ...(["across", "where", "ignore"] as const).flatMap((name) => flags(`--${name}`, view[name])),
    ...flags("--source", view.source ? [view.source] : []),
    ...flags("--best-of", view.best_of ? [view.best_of] : []),
    ...flags("--overhead-under", view.budget ? [view.budget] : []),
  ];
  return (
    <Folded title="The same from the command line">
      <CodeBlock name="the command">{shellCommand(command)}</CodeBlock>
    </Folded>
  );
}

/** The controls and the figure for a scope. `onChange` gets the whole view. */
export function Builder({ view: asked, onChange }: Props) {
  const options = useQuery(optionsQuery(scopeOf(asked)));
  const request = requestOf(asked);
  const figure = useQuery({ ...figureDataQuery(request), placeholderData: keepPreviousData });
  const isEmpty = options.data?.trial_count === 0 && asked.chart !== "timeline"; // a failed migration has no trial
  const proposed = figure.data && !figure.isPlaceholderData && !isEmpty ? proposedFor(asked, figure.data.spec) : {};
  const view = { ...asked, ...proposed };

  // A proposal is written into the URL, so that a shared link means the same when more runs have come.
  const isNew = options.data !== undefined && Object.keys(proposed).length > 0;
  const adopt = useEffectEvent(() => onChange(view));
  useEffect(() => {
    if (isNew) adopt();
  }, [isNew]);

  if (isEmpty) {
    return (
      <>
        <Unfinished view={view} />
        <Card>
          <Empty
            title="No results to compare yet"
            about="A comparison needs finished runs that differ in a label, such as platform or storage."
            actions={<AddRuns study={view.study} />}
          />
          {figure.data && <Caveats data={figure.data} />}
        </Card>
      </>
    );
  }
  return (
    <Loaded query={options}>
      {(found) => (
        <>
          <Controls view={view} options={found} onChange={onChange} />
          <Unfinished view={view} />
          <Loaded query={figure}>
            {(data) => (
              <Frame
                charts={ALL_CHARTS}
                data={data}
                request={request}
                outdated={figure.isPlaceholderData}
                normalised={view.scale === NORMALISED}
                onNormalise={(normalised) => onChange({ ...view, scale: normalised ? NORMALISED : undefined })}
                view={timelineViewOf(view)}
                onView={(changed) => onChange({ ...view, ...timelineSearch(changed) })}
                actions={
                  data.metrics?.length || data.timeline?.sides.length ? (
                    <div className={classes.save}>
                      <SaveFigure study={view.study} spec={data.spec} title={data.title} figureId={view.figure} />
                    </div>
                  ) : null
                }
              />
            )}
          </Loaded>
          <Command view={view} />
        </>
      )}
    </Loaded>
  );
}
