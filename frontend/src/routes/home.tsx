import { useQuery } from "@tanstack/react-query";
import { Loaded } from "@/components/ui/loaded";
import { Overview } from "@/features/home/overview";
import { Welcome } from "@/features/home/welcome";
import { targetsQuery } from "@/features/hosts/queries";
import { runsQuery } from "@/features/runs/queries";

function FirstVisit() {
  const targets = useQuery(targetsQuery);
  return <Loaded query={targets}>{(found) => <Welcome targets={found.map((target) => target.name)} />}</Loaded>;
}

export default function HomePage() {
  const latest = useQuery({ ...runsQuery({ limit: 1 }), gcTime: 0 });
  // The overview's own sections say so when the server is away.
  return latest.data?.items.length ? <Overview /> : <Loaded query={latest}>{() => <FirstVisit />}</Loaded>;
}
