import type { Schemas } from "@/api/types";
import { Aside } from "@/components/ui/values";
import { formatQuantity } from "@/lib/numbers";

export function Spread({ side, unit }: { side: Schemas["Side"]; unit: string }) {
  return (
    <Aside>
      {side.standard_deviation !== null && `SD ${formatQuantity(side.standard_deviation, unit)}, `}n = {side.n}
    </Aside>
  );
}
