import { searchOf } from "@/lib/search";

export const readPlanView = searchOf(["study", "scale", "edit"], ["bind"]);
