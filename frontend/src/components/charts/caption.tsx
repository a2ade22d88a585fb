import type { ReactNode } from "react";
import { Aside } from "@/components/ui/values";

/** Words that belong to a chart, such as what its marks mean. They go into an exported image with it. */
export function Caption({ children }: { children: ReactNode }) {
  return (
    <div data-caption>
      <Aside>{children}</Aside>
    </div>
  );
}
