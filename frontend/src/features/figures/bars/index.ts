import { BreakdownChart } from "./breakdown";
import { RatioChart } from "./ratio";
import { ValuesChart } from "./values";

export const BAR_CHARTS = { ratio: RatioChart, values: ValuesChart, breakdown: BreakdownChart };
