// What the server sends and takes.

interface Turn {
  start: number;
  end: number;
  label: string;
}
interface Tier {
  name: string;
  turns: Turn[];
}
/** A start and an end, in seconds. */
type Stretch = [number, number];
interface Item {
  path: string;
  channel?: number | null;
  start?: number | null;
  end?: number | null;
  label?: string | null;
  annotation?: string | null;
  tier?: string | null;
  speaker?: string | null;
  session?: string | null;
  sex?: string | null;
  language?: string | null;
  description?: string | null;
  turns?: Turn[];
}
type Side = "questioned" | "known";
interface CaseFile {
  reference?: string | null;
  examiner?: string | null;
  date?: string | null;
  notes?: string | null;
  system?: string | null;
  disguise?: string;
  suspect_disguise?: string;
  one_speaker?: boolean;
  series?: boolean;
  clone_possible?: boolean;
  reviewer?: string | null;
  examiner_findings?: string | null;
  report_language?: string | null;
  letterhead?: string | null;
  propositions: { same: string; different: string };
  questioned: Item[];
  known: Item[];
  population: { path?: string | null; where?: string[]; description?: string | null };
}
interface Start {
  folders: string[];
  cases: { path: string; reference: string | null; problem: string | null }[];
  languages: string[];
  disguises: string[];
  lines: string[];
}
interface Entry {
  is_file: boolean;
  name: string;
  path: string;
}
/** One channel of a file, decoded at up to 16 kHz or, if `wide`, at up to 48 kHz. */
interface Source {
  case: string;
  path: string;
  wide: boolean;
  channel: number;
  formants?: boolean;
}
interface Extent {
  /** The channel to show if none is chosen. */
  channel: number;
  rate_hz: number;
  file_rate_hz: number;
  duration_s: number;
  /** Of each channel. */
  peaks: number[];
  done: boolean;
  error: string | null;
}
interface Screening {
  voices: [string, number][];
  median_f0_hz: number | null;
  semitones_above_typical: number | null;
  voiced_share: number;
}
interface Channel {
  format: string;
  rate_hz: number;
  channel: number;
  channels: number;
  duration_s: number;
  net_speech_s: number;
  snr_db: number | null;
  bandwidth_hz: number | null;
  clipped_share: number;
  line: string | null;
  notes: string[];
  speech_s: Stretch[];
  second_voice_s: number | null;
  selection: { start_s: number | null; end_s: number | null; regions_s: Stretch[] };
}
interface Inspection extends Channel {
  different_channels: Channel[];
}
interface Census {
  recordings: number;
  speakers: number;
  columns: Record<string, Record<string, number>>;
}
interface Screened {
  id: string;
  channel: number;
  speech_s: Stretch[];
  screening: Screening | null;
  /** Semitones, by the disguise that they undo. */
  restorations: Record<string, number[]>;
  alone: boolean;
}
interface Hypothesis {
  disguise: string;
  restored_semitones: number | null;
  suspect_disguise: string;
  suspect_restored_semitones: number | null;
}
interface Pair {
  questioned: string;
  suspect: string;
  refusal: { reason: string; remedy: string } | null;
  fit: { atypicality: number; mismatch_chance: number; poor: boolean; cllr: number; bounds: [string, string] } | null;
  result: {
    ratio: string;
    log10_lr: number;
    interval: [string, string] | null;
    verbal: string;
    bounded: boolean;
    /** Against another person, and against a clone. */
    both: [string, string] | null;
    hypotheses: Hypothesis[];
  } | null;
}
/** What a run found. */
interface Found {
  /** The inputs that are no longer what they were. */
  changed: string[];
  pairs: Pair[];
  count: number;
  separate_calls: boolean;
  generic: boolean;
  days: string[];
}
/** What an audit found. */
interface Fault {
  kind: "unreadable" | "copy" | "little_speech" | "stray" | "two_people" | "two_names" | "wrong_sex";
  paths: string[];
  speakers: string[];
  cause?: string;
}
type Task = "compare" | "fit" | "group" | "audit" | "validate" | "install" | "adapt";
type ResultKind = "case" | "group" | "audit" | "validation";
/** A result beside the case. */
interface Kept {
  changed: string[];
  folder: string;
  number: number;
  files: string[];
  faults: Fault[] | null;
}
interface Measured {
  voice: "normal" | "simulated" | "real";
  speakers: number;
  before: { eer: number; min_cllr: number };
  after: { eer: number; min_cllr: number };
}
interface Status {
  revision: string;
  progress: {
    running: boolean;
    task: Task | null;
    stage: string;
    done: number;
    total: number;
    notes: string[];
    cancelled: boolean;
    error: string | null;
  };
  fit: Found | null;
  results: { [kind in ResultKind]?: Kept } & { case?: Found };
  systems: string[];
  adaptation: { assessment: { measured: Measured[] } } | null;
}
interface Replies {
  start: Start;
  browse: Entry[];
  create: string;
  open: { file: CaseFile; revision: string };
  save: string;
  link: string;
  view: Extent;
  /** In LUFS. */
  loudness: number;
  inspect: Inspection;
  screening: Screened;
  speakers: Turn[];
  linked: { turns: Turn[]; channel: number | null };
  filter: string;
  population: { all: Census; kept: Census; problem: string | null };
  run: null;
  cancel: null;
  status: Status;
}
