import { Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { Schemas } from "@/api/types";
import { CodeBlock } from "@/components/ui/code-block";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Folded } from "@/components/ui/page";
import { AddRuns } from "@/features/runs/add-runs";
import { flags, shellCommand } from "@/lib/shell";
import { ComparisonFigure } from "./comparison-figure";
import { Controls } from "./controls";
import { comparisonQuery, optionsQuery } from "./queries";
import { Unfinished } from "./unfinished";
import { type CompareView, complete, requestOf, scopeOf } from "./view";

interface Props {
  view: CompareView;
  onChange: (view: CompareView) => void;
}

function Answer({ request, view, onChange }: Props & { request: Schemas["ComparisonRequest"] }) {
  const comparison = useQuery({ ...comparisonQuery(request), placeholderData: keepPreviousData });
  const command = view.study &&
    !view.runs && [
      [
        "pmemdash",
        "compare",
        "--study",
        view.study,
        "--metric",
        request.metric,
        "--by",
        request.by,
        "--baseline",
        request.baseline,
      ],
      ...(["across", "where", "ignore"] as const).flatMap((name) => flags(`--${name}`, view[name])),
      ...flags("--source", view.source ? [view.source] : []),
    ];
  return (
    <Stack opacity={comparison.isPlaceholderData ? 0.5 : 1} aria-busy={comparison.isPlaceholderData}>
      <Loaded query={comparison}>
        {(found) => <ComparisonFigure comparison={found} display={view} onChange={onChange} />}
      </Loaded>
      {command && (
        <Folded title="The same from the command line">
          <CodeBlock name="the command">{shellCommand(command)}</CodeBlock>
        </Folded>
      )}
    </Stack>
  );
}

function Question({ view: asked, options, onChange }: Props & { options: Schemas["ComparisonOptions"] }) {
  const view = complete(asked, options);
  const request = requestOf(view);
  const change = (changed: CompareView) => onChange({ ...view, cell: undefined, ...changed });
  // A suggestion is written into the view, so that a shared link means the same when more runs have come.
  const suggested = request !== null && requestOf(asked) === null;
  const adopt = useEffectEvent(() => onChange(view));
  useEffect(() => {
    if (suggested) adopt();
  }, [suggested]);
  return (
    <>
      {options.trial_count > 0 && <Controls view={view} options={options} onChange={change} />}
      <Unfinished view={view} />
      {request ? (
        <Answer request={request} view={view} onChange={change} />
      ) : (
        <Card>
          <Empty
            title={options.trial_count ? "Nothing sets these runs apart" : "No results to compare yet"}
            about="A comparison needs finished runs that differ in a label, such as platform or storage. Add the other side, or edit a run's labels."
            actions={<AddRuns study={view.study} />}
          />
        </Card>
      )}
    </>
  );
}

/** The controls and the answer for a scope. `onChange` gets the whole view. */
export function Builder(props: Props) {
  const options = useQuery(optionsQuery(scopeOf(props.view)));
  return <Loaded query={options}>{(found) => <Question {...props} options={found} />}</Loaded>;
}
