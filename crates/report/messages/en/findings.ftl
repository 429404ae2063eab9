### The sentences that findings store.

## The subject of a refusal, and of a caution

side-questioned = the questioned recording
side-known = the suspect
side-named =
    { $name ->
        [suspect] The suspect
       *[other] { $name }
    }

## Why no ratio is given. $side is one of the two above.

refusal-no-speech = no speech was found for { $side }
refusal-short = { $side } has { $seconds } s of speech, and { $needed } s are needed
refusal-short-sessions = { $side } has { $seconds } s of speech, and { $needed } s in one session are needed
refusal-noise = { $side } has a signal-to-noise ratio of { $snr } dB, and { $needed } dB are needed
refusal-in-population = the speech of "{ $name }" is also in the population
refusal-label = { $side } has { $column } “{ $value }”, which few or none in the population have ({ $values })
refusal-languages = the questioned recording has language “{ $questioned }” and the suspect's has “{ $known }”
refusal-same-speech = the questioned speech is also in the suspect's recording "{ $name }"
refusal-second-voice = "{ $name }" holds a second voice for about { $seconds } s
refusal-two-voices = "{ $name }" holds two voices, with too little speech in the main one
refusal-few-speakers = the population has { $speakers } speakers, and { $needed } are needed
refusal-few-usable = the population has { $speakers } speakers, of whom { $usable } have 6 s of speech, and { $needed } are needed
refusal-disguised = the voice of { $side } seems disguised ({ $voice }), and the population has no audio to disguise
refusal-room = the speech of { $side } is reverberant, and the population has no audio to put in a room
refusal-atypical = the voices or the recordings are unlike any in the population

## What would allow one. A judge reads these, so they name no command and no option.

remedy-check-file = check the file, its channel and its region
remedy-longer = give a longer recording
remedy-quieter = choose a quieter region or another recording
remedy-filter-speaker = take that speaker out of the population
remedy-label = give a population of that { $column }, spelt the same way
remedy-language = record the suspect in the language of the questioned recording
remedy-other-utterances = compare different utterances
remedy-mark-speaker = mark the speaker's regions, or overrule the check for a second voice after listening
remedy-add-speakers = add speakers, ideally with two recordings from different days each
remedy-population-disguise = choose a population with recordings, which can be disguised alike
remedy-population-room = choose a population with recordings, which can be put in such a room
remedy-population-alike = give a population of the same sex, language and kind of recording

## What was left out

note-excluded =
    { $seconds } s of { $sound ->
        [crowd] many voices at once
        [repeat] repeats of earlier speech
       *[music] music or other sound
    } were left out, at { $places }{ $more ->
        [0] {""}
        [one] {" "}and 1 more place
       *[other] {" "}and { $more } more places
    }
note-other-voice = about { $seconds } s of speech were left out, as another person or a change of voice; the result is for the voice that is shown, and marking the other one's regions compares that
note-copy = { $name } was left out as a copy of { $original }.
note-scrap = { $name } was left out for too little speech.
note-population-left-out =
    { $count ->
        [one] 1 recording or speaker was left out, as a copy or for too little normal speech.
       *[other] { $count } recordings or speakers were left out, as copies or for too little normal speech.
    }
note-population-doubles =
    { $count ->
        [one] 1 file that names no speaker was found to have the voice of another file, and counts as its speaker's.
       *[other] { $count } files that name no speaker have the voice of another file, and count as its speaker's.
    }

## Where the population could not be brought to a side

caution-longer = { $name } has { $seconds } s of speech, and the population's recordings that stand for it have about { $most } s. The validation is of that shorter speech.
caution-surroundings = { $name } has a room or a background that the generic population cannot be given.
caution-more =
    { $count ->
        [one] There is 1 more such difference.
       *[other] There are { $count } more such differences.
    }

## How same-speaker trials are made

days-several =
    { $count ->
        [one] 1 speaker is compared across different sessions.
       *[other] { $count } speakers are compared with themselves across different sessions.
    }
days-one =
    { $count ->
        [one] 1 speaker has no two different sessions, and counts
       *[other] { $count } speakers have no two different sessions, and count
    } as recorded on one day. For a case across days, { $trials ->
        [apart] they are used only in different-speaker trials.
       *[lowered] their same-speaker scores are lowered and spread by the day-to-day change measured on other speakers.
    }

## What a calibration allows for

allowance-one-session = Both sides declare one session, so nothing is allowed for the change between days.
allowance-days = Same-speaker scores within one day are lowered and spread by the change between days.
allowance-real-voice = { $percent } % of each same-speaker trial is lowered and spread as a real change of voice would.
allowance-unknown-change = The ratio is mixed with a ratio of 1, at a share of { $percent } %, for a change of voice unlike any measured.

## What the population was brought to. These are listed with commas.

setting-simulated = simulated disguise “{ $voice }”
setting-extreme = simulated disguise “{ $voice }” at its extreme
setting-real = real disguise “{ $voice }”
setting-room = simulated room of { $seconds } s
setting-line = simulated { $line } line
setting-no-line = no line
setting-noise = noise at { $snr } dB
setting-background = the recording's own background at { $snr } dB
setting-no-noise = no added noise
setting-speech = about { $seconds } s of speech
setting-all-speech = all the speech
setting-second-line = { $setting }; and also through a simulated { $line } line
setting-counterpart = { $setting }; and also in the other side's simulated disguise
setting-embeddings = embeddings as they were given
