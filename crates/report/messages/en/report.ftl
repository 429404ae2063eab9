### The report after its first page.

examiner-findings = The examiner's own findings
examiner-findings-apart = These are the examiner's words. They did not enter the likelihood ratio.

## Result

result = Result in detail
result-interval = 95{"\u00A0"}% interval { $range }
result-no-interval = with no interval
result-held = held at the bound, with no interval
result-2004 = by the 2004 estimator
result-if-questioned = If the questioned disguise is
result-if-suspect = and the suspect's is
result-probability = Probability
result-calibrated-on = Calibrated on
result-undone = best undone by a shift of { $semitones } semitones
result-set = set by the examiner
result-on-nothing = nothing: the population cannot speak for this
result-on-normal = normal voices
result-on-simulated = simulated disguise
result-on-real = real disguise
result-log = log₁₀ LR { $log }, validated as calibration { $number }. Calibration alone would give { $unbounded }.
result-bounded = The ratio is held at the furthest value that the validation supports.
result-fit = The ratio allows for a { $chance } chance that the population does not fit these recordings (atypicality { $atypicality }, where the population's own is about 0 ± { $deviation }).
result-poor-fit = That pulls it toward 1. A population closer to the case in voices, language and recording conditions may allow a stronger result.
result-listed = The { $count } highest ratios are listed here, and every pair in the file lrs.csv.
result-disguises = Disguise; the suspect's
result-simulated = simulated
result-refused = Refused: { $reason }; { $remedy }

## Recordings

recordings = Recordings
exhibit-questioned = Questioned: { $name }
exhibit-known = Known, { $suspect }: { $name }
exhibit-format = Format
exhibit-channel = { $rate } Hz, channel { $channel } of { $channels }
exhibit-quality = Quality
exhibit-measures = Signal-to-noise ratio { $snr } dB, speech up to { $bandwidth } kHz, { $clipped } clipped
exhibit-telephone = treated as telephone speech ({ $line })
exhibit-surroundings = Surroundings
exhibit-room = As reverberant as a typical room of { $seconds } s
exhibit-dry = Little reverberation
exhibit-background = voices, music or a hum in the pauses
exhibit-plain-noise = plain noise in the pauses
exhibit-regions = Regions
exhibit-region-count = { $count } marked, listed in the annex
exhibit-second-voice = Second voice
exhibit-second-voice-for = About { $seconds } s of the speech sound like another person.
exhibit-speech = Speech found
exhibit-speech-found = { $seconds } s between { $start } s and { $end } s, shown dark
exhibit-voice = Voice
exhibit-voiced = { $share } voiced
exhibit-pitch =
    median F0 { $hz } Hz, { $semitones ->
        [one] 1 semitone
       *[other] { $semitones } semitones
    } { $side ->
        [below] below
       *[above] above
    } the usual for that sex
exhibit-screening = Disguise screening
exhibit-strained = strained
exhibit-overruled = overruled by the examiner
exhibits-questioned = Questioned
exhibits-known = Known
exhibits-speech = Speech (s)
exhibits-snr = SNR (dB)

## Population

population = Reference population
population-source = Source
population-size = Size
population-counts = { $speakers } speakers, { $recordings } recordings
population-minutes = { $minutes } minutes of speech
population-days = Recording days

## Validation

validation = Validation
validation-how = The population's speakers were compared with each other in the conditions of the case, each trial without its own speakers in the calibration. The right answers are known, so the trials show how often such ratios mislead.
validation-none = Nothing was calibrated, because no pair could be compared.
validation-allowances-stored = What each calibration allows for is in the file findings.json.
calibration-number = calibration { $number }
calibration-mean = mean { $seconds } s
calibration-weights = Engines' weights
calibration-mixture = the mixture of { $numbers }
calibration-mixture-how = Each trial was screened for disguise itself, weighed under those calibrations, and mixed as the case is. The trials' true voices are those of { $shares }.
trial-counts = { $same } same-speaker, from { $speakers } speakers; { $different } different-speaker, from { $pairs } pairs
caption-tippett = Tippett plot. The further apart the curves, the better speakers are told apart. Same-speaker trials left of 0, and different-speaker trials right of it, mislead.
caption-scores = The scores behind the calibration. A higher score means more alike.
metric-cllr = Log-likelihood-ratio cost, Cllr (0 is perfect, and 1 is no better than giving no evidence)
metric-min-cllr = The same with ideal calibration and no bounds
metric-eer = Equal error rate
metric-different = Different speakers given a ratio over 1; of 10 or more; of 100 or more
metric-same = Same speakers given a ratio under 1; of 1/10 or less
metric-bounds = Ratios that the validation supports
sensitivity = Sensitivity
sensitivity-how = What each ratio would have been, had one thing been otherwise. None of these replaces the ratio that is reported.
sensitivity-reported = Reported: { $ratio }
sensitivity-population = Calibrated on one half of the population's speakers; on the other
sensitivity-methods =
    With no allowance for the population's fit: by { $estimator ->
        [sources] the 2004 estimator
       *[logistic] logistic calibration
    }; by PAV; by bi-Gaussianised calibration
sensitivity-speech = From the first half of the questioned speech; from the second
sensitivity-refused = refused
sensitivity-too-short = too short to halve

## Figures. A legend has room for about 45 letters, and an upright axis for 25.

chart-log-ratio = log10 likelihood ratio
chart-trials = Trials (%)
chart-tippett-same = Same speaker, this LR or lower
chart-tippett-different = Different speakers, this LR or higher
chart-this-case = This case
chart-score = Normalised score
chart-scores-same = Scores of the same speaker
chart-scores-different = Scores of different speakers
chart-time = Time (s)

## Method

method = Method
method-speech-title = Speech.
method-speech = Speech is told from pauses, noise and tones by its power in the telephone band. Channels are never mixed.
method-conditions-title = Conditions.
method-conditions = The population's recordings are brought, by simulation, to the line, room, noise and duration of the questioned speech on one side and of the known speech on the other. Where the validation names a line that a recording of the case has not been through, that recording goes through it too.
method-disguise-title = Disguise.
method-disguise = Each recording is screened on its own for eight disguises. For each plausible pair of voices, the population's two sides are put in those voices too, by simulation unless it has real recordings of them, and the ratios are averaged by the screening's probabilities. Where a shift of pitch could undo the disguise, several shifts are tried and the best score is kept, in the case and in every trial alike. People who change their own voice change it more than a simulation does, and the calibration allows for that as measured on acted emotion. The averaged ratio is validated and bounded as a whole, with the screening run on every trial.
method-scores-title = Scores.
method-scores = A score measures how alike two voices are, relative to how alike each is to the population's.
method-2004-title = The ratio.
method-2004 = It is a reconstruction of the estimator of Künzel, Gonzalez-Rodriguez and Ortega-García (2004), which the examiner chose in place of the default: the score's density among the suspect's own scores over its density among the population's. It makes no allowance for the population's fit, and has no interval.
method-calibration-title = Calibration.
method-calibration = Regularised logistic regression on the population's trials turns a score into a likelihood ratio. Each speaker and each pair of speakers counts once, and pairs of different declared sex are not used.
method-fit-title = Fit.
method-fit = Two recordings that share a room, a language or a text that the population lacks look more alike than they are. The further they lie from the population, the more that is allowed for, and the allowance only moves the ratio toward 1. Not every such mismatch can be seen.
method-bounds-title = Bounds.
method-bounds = The ratio is kept within what the validation supports (empirical lower and upper bounds, Vergeer et al. 2016).
method-interval-title = The interval.
method-interval = It comes from scoring, calibrating and bounding again without each eighth of the population's speakers (a jackknife). It shows the effect of the population's size, and of nothing else. A ratio that is held at a bound or at 1 has none.
scale = Verbal scale: { $name }
scale-ratio = Ratio, or its reciprocal
scale-under = under { $ratio }
scale-or-more = { $ratio } or more
scale-no-support = no support

## The end

signature-covers = The signature covers this report and its annex.
annex = Annex: files and software
annex-how = A SHA-256 is a fingerprint of a file. If a file still has the one given here, it has not changed since it was examined.
annex-annotation = { $name } (the marked regions)
annex-more-regions = and { $count } more in the file findings.json
annex-population = This stands for all its recordings and their labels. The volunteers are not named.
annex-program = Software
annex-system = System
annex-engine = Engine
