import { NativeSelect, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { Loaded } from "@/components/ui/loaded";
import { studiesQuery } from "@/features/studies/queries";
import { searchOf } from "@/lib/search";
import { FigureCard } from "./figure-card";
import { publishedFiguresQuery } from "./queries";

const readView = searchOf(["beside"]);

function BesidePicker({ value, onChange }: { value?: string; onChange: (study?: string) => void }) {
  const studies = useQuery(studiesQuery).data;
  const own = (studies ?? []).filter((study) => study.run_count > 0);
  const chosen = own.find((study) => study.id === value)?.name ?? value;
  const names = new Set([...own.map((study) => study.name), ...(chosen ? [chosen] : [])]);
  return (
    <NativeSelect
      label="Put your study beside it"
      description={
        studies && !own.length
          ? "Upload or launch runs, and their study appears here."
          : "Your results appear under the published ones with the same labels."
      }
      maw={420}
      data={[{ value: "", label: "Published values only" }, ...names]}
      value={chosen ?? ""}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}

/** The body of a published study's page. The URL's `beside` names the team's study. */
export default function PublishedFigures({ study }: { study: Schemas["StudyOut"] }) {
  const { beside } = readView(useLocation().search);
  const navigate = useNavigate();
  const figures = useQuery(publishedFiguresQuery(study.id));
  const choose = (chosen?: string) => void navigate({ to: ".", search: { beside: chosen }, resetScroll: false });
  return (
    <Stack gap="md">
      <BesidePicker value={beside} onChange={choose} />
      <Loaded query={figures}>
        {(all) =>
          all.map((figure) => (
            <FigureCard key={figure.id} figure={figure} citation={study.citation ?? ""} beside={beside} />
          ))
        }
      </Loaded>
    </Stack>
  );
}
