import { createContext, use } from "react";

/** True in a report, which has no server behind it and may be printed. There, nothing is paged, folded or clicked. */
export const OnPaper = createContext(false);

export const useOnPaper = () => use(OnPaper);
