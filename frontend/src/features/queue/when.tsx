import { formatMoment } from "@/lib/time";

const CLOCK = { hour: "2-digit", minute: "2-digit" } as const;
const DAY = { weekday: "short", day: "numeric", month: "short" } as const;

/** On the reader's clock, with the day unless it is today. */
export function When({ at }: { at: string }) {
  const [moment, today] = [new Date(at), new Date()];
  const day = moment.toDateString() === today.toDateString() ? {} : DAY;
  const year = moment.getFullYear() === today.getFullYear() ? undefined : "numeric";
  return (
    <time dateTime={at} title={formatMoment(at)} style={{ whiteSpace: "nowrap" }}>
      {moment.toLocaleString("en-GB", { ...day, year, ...CLOCK })}
    </time>
  );
}
