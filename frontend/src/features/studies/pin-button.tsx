import { IconButton } from "@/components/ui/icon-button";
import { ForMembers } from "@/features/accounts/only";
import { IconPin, IconPinFilled } from "@/components/ui/icons";
import { type SavedFigure, useFigurePatch } from "./queries";

export function PinButton({ figure, patch }: { figure: SavedFigure; patch: ReturnType<typeof useFigurePatch> }) {
  return (
    <ForMembers>
      <IconButton
        name={figure.pinned ? "Unpin from the home page" : "Pin to the home page"}
        onClick={() => patch.mutate({ pinned: !figure.pinned })}
      >
        {figure.pinned ? <IconPinFilled size={16} color="var(--mantine-color-anchor)" /> : <IconPin size={16} />}
      </IconButton>
    </ForMembers>
  );
}
