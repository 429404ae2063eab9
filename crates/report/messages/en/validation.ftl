### The validation document.

validity-title = Validation of a voice comparison method
validity-reference = Reference
validity-scope = Scope
validity-pass = Pass
validity-fail = Fail
validity-passed =
    { $all ->
        [one] The criteria are met
       *[other] The criteria are met in all { $all } conditions
    }
validity-failed =
    { $all ->
        [one] The criteria are not met
       *[other] The criteria are not met in { $failed } of { $all } conditions
    }
validity-on-test = They were judged on a test set of { $speakers } speakers, who had no part in the calibration on { $population } others.
validity-on-population = They were judged by cross-validation on the { $speakers } speakers of the reference population.
validity-no-criteria = The laboratory set no criteria of its own. A pass says only that the method gives more information than none.

validity-limits = Limits of this validation
validity-limit-cases = It holds for cases whose speakers, speech and recordings are like those described here. Whether a case is, the examiner must judge.
validity-limit-no-test = There was no separate test set, so it does not show how the method fares on recordings of another origin.
validity-limit-test-days = Some or all of the test set's same-speaker trials lie within one day. Voices change between days, so these figures are better than casework's will be.
validity-limit-simulated = Disguise was simulated, in the trials and in the calibration alike. People who disguise their voice are harder to recognise than that.
validity-limit-screening = Each condition was known to the method. The screening for disguise, the checks that refuse a recording, and cloned voices were not tested.
validity-limit-training = The program cannot tell whether the system was trained on any of these speakers. The laboratory must rule that out.

## Criteria

validity-criteria = Criteria
validity-criteria-how = Every condition must meet every criterion. The first always applies, after the consensus of Morrison et al. (2021). Accuracy, discriminating power and calibration are meant as in Meuwly et al. (2017).
validity-criteria-plan = The annex gives the fingerprint of the plan that set them, by which it can be matched to one that was filed beforehand.
validity-characteristic = Characteristic
validity-measure = Measure
validity-limit = Limit
validity-worst = Worst condition
validity-unmeasured = not measured
validity-characteristic-of =
    { $criterion ->
        [informative] Accuracy
        [cllr] Accuracy
        [cllr_upper] Accuracy
        [min_cllr] Discriminating power
        [eer] Discriminating power
        [calibration_loss] Calibration
        [group_cllr] Robustness
       *[other] Misleading evidence
    }
validity-criterion =
    { $criterion ->
        [cllr_upper] Upper end of the Cllr's interval
        [min_cllr] Cllr with ideal calibration
        [eer] Equal error rate
        [calibration_loss] Cllr lost to calibration
        [same_below_1] Same speakers given a ratio under 1
        [same_at_most_tenth] Same speakers given a ratio of 1/10 or less
        [different_above_1] Different speakers given a ratio over 1
        [different_at_least_10] Different speakers given a ratio of 10 or more
        [group_cllr] Highest Cllr of any sex or age
       *[cllr] Cllr
    }

## Method

validity-test-set = Test set
validity-cross-validation = Cross-validation
validity-method-conditions = Each side's recordings are brought, by simulation, to its disguise, room, line, noise and duration. Real recordings of a disguise are used where there are enough.
validity-method-cross-validation = The population's speakers are dealt into eight parts. Each trial is scored, calibrated and bounded without the parts of its own speakers. Same-speaker scores bear the allowances that each condition lists.
validity-method-test = Each pair is weighed as a case would be, by the whole population's calibration and bounds. Its score is taken as it is, with no allowance. No name of a speaker and no utterance is in both sets.
validity-method-figures-title = Figures.
validity-method-figures = All are of the ratios as they would be reported, within the bounds. The Cllr's interval comes from drawing the speakers again a thousand times, with the calibration held fixed. A rate of 0 means only that these trials showed none.

## One condition

validity-condition = Condition { $number }
validity-bounds = Ratios supported
validity-missed = Not met
validity-miss = { $measure }: { $value }
validity-test-plotted = Test set (plotted)
validity-counts = Speakers; same-speaker trials; different-speaker trials
validity-refused = Trials refused, and counted as a ratio of 1
validity-caption-entropy = Empirical cross-entropy. The ratios inform wherever the solid curve lies below that of no evidence. Its distance from the ideal curve is what calibration loses.
validity-groups = By the known speaker
validity-speakers = Speakers
validity-same-misleading = Same speaker, ratio under 1
validity-different-misleading = Different speakers, over 1
validity-too-few = too few speakers
validity-age-under = under { $age }
validity-age-from = { $age } or over
validity-no-groups =
    There are no results by { $column ->
        [sex] sex
       *[age] age
    }, since none was given.
chart-as-reported = As reported
chart-ideal = Ideally calibrated
chart-no-evidence = No evidence
chart-prior-odds = log10 prior odds
chart-cross-entropy = Cross-entropy (bits)

validity-plan = Plan
validity-sources = Sources
