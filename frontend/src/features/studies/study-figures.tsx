import { VisuallyHidden } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { Fragment, useEffect, useState } from "react";
import { api, unwrap } from "@/api/client";
import { ErrorCallout } from "@/components/ui/callout";
import { IconButton } from "@/components/ui/icon-button";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { ForMembers } from "@/features/accounts/only";
import { FoldedComments } from "@/features/comments/comments";
import { PublishedBeside } from "@/features/published/published-beside";
import { FigureActions } from "./figure-actions";
import { FigureFrame } from "./figure-frame";
import { IconArrowDown, IconArrowUp } from "@/components/ui/icons";
import { PinButton } from "./pin-button";
import { inStudy, SAVED, type SavedFigure, type Study, studyFiguresQuery, useFigurePatch } from "./queries";
import { Suggestions } from "./suggestions";

const anchor = (id: string) => `figure-${id}`;

interface Props {
  figure: SavedFigure;
  total: number;
  onMove: (step: number) => void;
  moveError: Error | null;
}

function NumberedFigure({ figure, total, onMove, moveError }: Props) {
  const pin = useFigurePatch(figure.id);
  const wanted = useLocation({ select: ({ hash }) => hash === anchor(figure.id) });
  useEffect(() => {
    if (wanted) document.getElementById(anchor(figure.id))?.scrollIntoView();
  }, [wanted, figure.id]);
  return (
    <FigureFrame
      id={anchor(figure.id)}
      request={figure.request}
      title={figure.title}
      caption={figure.caption}
      missing={figure.missing_run_count}
      problem={<ErrorCallout error={pin.error ?? moveError} />}
      heading={
        <TextLink to="/figures/$figure" params={{ figure: figure.id }}>
          Figure {figure.number}
        </TextLink>
      }
      actions={
        <>
          {total > 1 && (
            <ForMembers>
              <IconButton name="Move up" unavailable={figure.number === 1} onClick={() => onMove(-1)}>
                <IconArrowUp size={16} />
              </IconButton>
              <IconButton name="Move down" unavailable={figure.number === total} onClick={() => onMove(1)}>
                <IconArrowDown size={16} />
              </IconButton>
            </ForMembers>
          )}
          <PinButton figure={figure} patch={pin} />
          <FigureActions figure={figure} />
        </>
      }
    />
  );
}

function Ordered({ study, figures }: { study: Study; figures: SavedFigure[] }) {
  const client = useQueryClient();
  const [startedEmpty] = useState(figures.length === 0);
  const move = useMutation({
    mutationFn({ id, to }: { id: string; to: number }) {
      const shown = figures.map((figure) => figure.id);
      const body = { figures: shown.filter((other) => other !== id).toSpliced(to - 1, 0, id), previous_figures: shown };
      return unwrap(api.PUT("/api/v1/studies/{study}/figures/order", { ...inStudy(study.id), body }));
    },
    onSettled: () => client.invalidateQueries({ queryKey: [SAVED] }),
  });
  const moved = move.isSuccess ? move.variables : undefined;
  useEffect(() => {
    if (moved) document.getElementById(anchor(moved.id))?.scrollIntoView();
  }, [moved]);
  return (
    <>
      {figures.map((figure) => (
        <Fragment key={figure.id}>
          <NumberedFigure
            figure={figure}
            total={figures.length}
            onMove={(step) => move.isPending || move.mutate({ id: figure.id, to: figure.number + step })}
            moveError={move.variables?.id === figure.id ? move.error : null}
          />
          <FoldedComments subject={{ figure_id: figure.id }} total={figure.comment_count} />
          <PublishedBeside figure={figure} />
        </Fragment>
      ))}
      <VisuallyHidden aria-live="polite">{moved && `It is now figure ${moved.to}.`}</VisuallyHidden>
      {study.run_count > 0 && <Suggestions study={study} kept={figures} drawn={startedEmpty || !figures.length} />}
    </>
  );
}

export function StudyFigures({ study }: { study: Study }) {
  return (
    <Loaded query={useQuery(studyFiguresQuery(study.id))}>
      {(figures) => <Ordered study={study} figures={figures} />}
    </Loaded>
  );
}
