### The report's first page, which is for a judge.

report-title = Forensic voice comparison

question = The question
question-asked = The recordings were weighed under two propositions. A reference population of { $speakers } speakers stands for the other people who could have spoken.
proposition-same = Same speaker
proposition-different = Different speaker

conclusion = Conclusion
pair = { $questioned } compared with { $suspect }
ratio-is = Likelihood ratio { $ratio }
mark-screening = for screening only
mark-bounded = held at the bound
refused = No likelihood ratio can be given
refused-reason = Reason: { $reason }.
refused-remedy = Remedy: { $remedy }.

## One proposition is quoted after the first of two lines, and the other after the second.

statement-times = The findings are about { $times } times more probable if this is true:
statement-than = than if this is true:
statement-even = The findings are about as probable if this is true:
statement-as = as if this is true:

## The verbal scale. $grade is a laboratory's own words, or one of the `stock-` messages.

statement-in-words = In words, they give
verbal-same = { $grade } for the same-speaker proposition
verbal-different = { $grade } for the different-speaker proposition
verbal-neither = no support for either proposition over the other
conclusion-not-probability = A likelihood ratio is the weight of this evidence alone. It is not the probability that the suspect spoke, which depends on all the other evidence too.

## Several pairs

pairs-compared = Pairs compared: { $pairs }. Pairs for which no ratio can be given: { $refused }.
pairs-foremost = The { $count } highest ratios are shown here, and the others under “Result in detail”. Among many pairs, some high ratios are to be expected between different speakers.
pairs-reading = A ratio of 20 means that the findings are 20 times more probable if the same-speaker proposition is true than if the different-speaker proposition is true. A ratio of 1/20 means the reverse.

## Limits

limits = Limits of this conclusion
limit-screening-title = For screening only.
limit-screening = The population is the generic one of English readers. It was not chosen for this case, so the result may guide an inquiry but should not be relied on as evidence.
limit-bounded-title = Held at the bound.
limit-bounded = The calculation gave a stronger ratio than the tests on this population can support. The furthest value that they do support is reported.
limit-poor-fit = The population may not fit these recordings. The calculation allows for that, which can only weaken the ratio.
limit-simulated = A voice is or may be disguised. The method was tested for this on simulated disguise, not on people who disguise their voice.
limit-unweighed = One possible disguise could not be weighed, and counts as no evidence either way.
limit-share = Pairs concerned: { $count }.
limit-one-day = Some or all of the population's speakers were recorded on one day only. How a voice changes between days was measured on other speakers.
limit-2004 = The examiner chose an older way to compute the ratio, which does not allow for a population that fits badly.
limit-embeddings = Only embeddings were given. Nothing was checked of the recordings' length, quality, disguise or number of speakers, and the population was not brought to their conditions.
limit-handled = Part of the material was repaired or left out, as listed under “Recordings”.
limit-both-screened = Both voices were screened for disguise.
limit-questioned-screened = The questioned voice was screened for disguise.
limit-questioned-set = The examiner set the questioned voice's disguise to “{ $voice }”.
limit-known-screened = The known voice was screened for disguise.
limit-known-set = The examiner set the known voice's disguise to “{ $voice }”.
limit-disguise-missed = A disguise that is missed, or strong emotion, can make the true speaker look like someone else.
limit-second-voice = Each recording was checked for a second voice. One that speaks briefly, or sounds much like the first, can be missed.
limit-one-speaker = The examiner found that each recording holds one speaker, and overruled the check for a second voice.
limit-second-voice-found = The check does find a second voice in { $name }, which was used as the examiner gave it.
limit-clone = A cloned or converted voice is not detected, and would point to the person imitated.
limit-casework = The method has not been validated on real casework or on deliberate human disguise.
