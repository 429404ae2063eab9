### What every document needs.

# As in a web page's `lang`. It also chooses the rules for plurals.
language-code = en

## Numbers

number-decimal-mark = .
number-group-mark = ,
# A whole part with fewer digits than this is not grouped.
number-grouped-from = 4
number-percent = { $number }{"\u00A0"}%
from-to = { $low } to { $high }
span = { $start }-{ $end } s
page-of = Page { $page } of { $pages }

## Joining

list-item = { $item }
joined = { $first }; { $second }
# Around a technical note that exists only in English, such as a decoder's.
in-english = { $text }

## Who and when

reference = Case reference
examiner = Examiner
reviewer = Reviewer
date = Date
notes = Notes
signature = Signature
signature-place-date = Place and date

## Names of things

ratio = Likelihood ratio
ratio-short = LR
interval = 95{"\u00A0"}% interval
in-words = In words
recording = Recording
questioned-recording = Questioned recording
suspect = Suspect
questioned-side = Questioned side
known-side = Known side
handling = Handling
trials = Trials
allowances = Allowances
calibration = Calibration
voice =
    { $voice ->
        [none] none
        [high] high
        [low] low
        [nose] nose
        [old] old
        [young] young
        [whisper] whisper
        [changer-up] changer-up
        [changer-down] changer-down
       *[other] { $voice }
    }
sex =
    { $sex ->
        [m] male
        [f] female
       *[other] { $sex }
    }
label =
    { $column ->
        [speaker] Speaker
        [session] Session
        [sex] Sex
        [age] Age
        [language] Language
        [device] Device
        [description] Description
        [condition] Condition
        [label] Marked as
        [tier] Tier
        [f0_floor] Lowest F0 (Hz)
        [f0_ceiling] Highest F0 (Hz)
       *[other] { $column }
    }

## What stands where the examiner gave no words. Findings are matched against the English text of these.

stock-same = The speaker in the questioned recording is the suspect.
stock-different = The speaker in the questioned recording is someone else from the reference population.
stock-weak = weak support
stock-moderate = moderate support
stock-moderately-strong = moderately strong support
stock-strong = strong support
stock-very-strong = very strong support
stock-extremely-strong = extremely strong support
stock-suspect = suspect
stock-generic = generic
stock-generic-description = Forty adults reading English audiobooks at home, from LibriSpeech test-clean (Panayotov et al. 2015, CC BY 4.0). Each chapter counts as one session.
stock-as-given = as given
stock-some-left-out = some speakers were left out
stock-not-given = not given
