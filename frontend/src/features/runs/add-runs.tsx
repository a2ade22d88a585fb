import { IconListCheck, IconPlayerPlay, IconUpload } from "@/components/ui/icons";
import { ButtonLink } from "@/components/ui/links";
import { ForMembers } from "@/features/accounts/only";

/** The ways to get runs. */
export function AddRuns({ study }: { study?: string }) {
  return (
    <ForMembers>
      <ButtonLink to="/upload" search={{ study }} variant="default" leftSection={<IconUpload size={16} />}>
        Upload results
      </ButtonLink>
      <ButtonLink to="/plans" search={{ study }} variant="default" leftSection={<IconListCheck size={16} />}>
        Pick a plan
      </ButtonLink>
      <ButtonLink to="/launch" search={{ study }} leftSection={<IconPlayerPlay size={16} />}>
        Launch a benchmark
      </ButtonLink>
    </ForMembers>
  );
}
