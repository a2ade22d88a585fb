import { Callout } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";

export function AgainNotes({ run = "", notes }: { run?: string; notes: string[] }) {
  return (
    <Callout tone={notes.length ? "warning" : "info"}>
      <div>
        Filled in from{" "}
        <TextLink to="/runs/$run" params={{ run }} underline="always">
          run {run}
        </TextLink>
        .
      </div>
      {notes.map((note) => (
        <div key={note}>{note}</div>
      ))}
    </Callout>
  );
}
