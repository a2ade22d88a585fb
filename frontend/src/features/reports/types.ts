/** Mirrors backend/pmemdash/reports/schemas.py. No route answers with it, so the generated client lacks it. */
import type { Schemas } from "@/api/types";

export interface Cited {
  figure: Schemas["PublishedFigureOut"];
  citation: string;
  beside: Schemas["FigureBeside"] | null;
}

export interface ReportFigure {
  title: string;
  caption: string;
  request: Schemas["FigureRequest"];
  missing_run_count: number;
  data: Schemas["FigureData"] | null;
  problem: string | null;
  published: Cited[];
}

export interface WorkloadUse {
  name: string | null;
  run_count: number;
  trial_count: number;
  trials_per_case: [number, number];
  window_s: [number, number] | null;
  parameters: Record<string, string[]>;
}

export interface ReportData {
  study: Schemas["StudyOut"];
  made_at: string;
  version: string;
  claims: Schemas["ClaimOut"][];
  test_bed: Schemas["StudyTestBed"];
  method: {
    workloads: WorkloadUse[];
    left_out: { reason: string; run_numbers: number[]; trial_count: number }[];
    first_measured_at: string | null;
    last_measured_at: string | null;
  };
  figures: ReportFigure[];
  suggested: boolean;
  published: Cited[];
  run_findings: { finding: Schemas["Finding"]; run_numbers: number[] }[];
}
