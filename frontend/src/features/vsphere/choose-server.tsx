import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Loaded } from "@/components/ui/loaded";
import { Folded } from "@/components/ui/page";
import { serversQuery } from "./queries";
import { ServerForm } from "./server-form";
import { ServerTable } from "./server-table";

/** The way to a vSphere server's list of hosts, whether or not it is registered yet. */
export function ChooseServer() {
  const navigate = useNavigate();
  return (
    <Loaded query={useQuery(serversQuery)}>
      {(servers) => (
        <>
          {servers.length > 0 && <ServerTable servers={servers} />}
          <Folded title="Register a vSphere server" open={!servers.length}>
            <ServerForm onDone={({ name }) => void navigate({ to: "/vsphere/$server", params: { server: name } })} />
          </Folded>
        </>
      )}
    </Loaded>
  );
}
