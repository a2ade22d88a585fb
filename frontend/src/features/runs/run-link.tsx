import { TextLink } from "@/components/ui/links";

export function RunLink({ number, trial }: { number: number; trial?: number }) {
  return (
    <TextLink to="/runs/$run" params={{ run: String(number) }} style={{ whiteSpace: "nowrap" }}>
      Run {number}
      {trial && `, trial ${trial}`}
    </TextLink>
  );
}
