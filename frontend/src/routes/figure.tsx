import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { ErrorCallout } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Comments } from "@/features/comments/comments";
import { PublishedBeside } from "@/features/published/published-beside";
import { FigureActions } from "@/features/studies/figure-actions";
import { FigureFrame } from "@/features/studies/figure-frame";
import { useFollowRuns } from "@/features/studies/follow-runs";
import { PinButton } from "@/features/studies/pin-button";
import { type SavedFigure, savedFigureQuery, useFigurePatch } from "@/features/studies/queries";

function OneFigure({ figure }: { figure: SavedFigure }) {
  const navigate = useNavigate();
  const pin = useFigurePatch(figure.id);
  const study = { to: "/studies/$study", params: { study: figure.study_id } } as const;
  useFollowRuns(figure.study_id);
  return (
    <Page title={`Figure ${figure.number} of ${figure.study_name}`}>
      <FigureFrame
        request={figure.request}
        title={figure.title}
        caption={figure.caption}
        missing={figure.missing_run_count}
        problem={<ErrorCallout error={pin.error} />}
        heading={
          <TextLink {...study} hash={`figure-${figure.id}`}>
            See it in its study
          </TextLink>
        }
        actions={
          <>
            <PinButton figure={figure} patch={pin} />
            <FigureActions figure={figure} onRemoved={() => navigate({ ...study, replace: true })} />
          </>
        }
      />
      <PublishedBeside figure={figure} />
      <Comments subject={{ figure_id: figure.id }} />
    </Page>
  );
}

export default function FigurePage() {
  const figure = useQuery(savedFigureQuery(useParams({ from: "/app/figures/$figure" }).figure));
  return <Loaded query={figure}>{(found) => <OneFigure figure={found} />}</Loaded>;
}
