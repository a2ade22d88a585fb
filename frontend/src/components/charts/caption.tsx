import type { ReactNode } from "react";
import { useOnPaper } from "@/components/ui/paper";
import { Aside } from "@/components/ui/values";
import { FOR_THE_MOUSE } from "./export";

/** Words that belong to a chart, such as what its marks mean. They go into an exported image with it. */
export function Caption({ children }: { children: ReactNode }) {
  const onPaper = useOnPaper();
  return (
    <div data-caption>
      <Aside>{onPaper && typeof children === "string" ? children.replace(FOR_THE_MOUSE, "") : children}</Aside>
    </div>
  );
}
