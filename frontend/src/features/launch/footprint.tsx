import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Aside } from "@/components/ui/values";
import { bytes } from "@/features/hosts/facts";
import { MISSING } from "@/lib/numbers";
import { listed } from "@/lib/words";

/** All that will be written or created. */
export function Footprint({ items }: { items: Schemas["FootprintOut"][] }) {
  return (
    <DataTable
      name="what will be written or created"
      rows={items}
      pageSize={10}
      columns={[
        {
          title: "Written or created",
          cell: ({ what, target, volume, path, stays }) => (
            <div style={{ overflowWrap: "anywhere" }}>
              {what}
              {stays && <b> (stays afterwards)</b>}
              <Aside>{listed(`On ${target}`, volume && `volume ${volume}`, path)}</Aside>
            </div>
          ),
        },
        { title: "About", numeric: true, cell: (item) => bytes(item.size_bytes) || MISSING },
      ]}
    />
  );
}
