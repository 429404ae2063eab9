### The second alternative: that a machine imitated the suspect.

## The first page

stock-a-person = That speaker is a person using their own vocal organs, not a machine.
stock-clone = A machine imitated the suspect's voice in the questioned recording.
proposition-clone = Clone
verbal-clone = { $grade } for the clone proposition
clone-question = The first proposition was weighed against each of the others in turn, and the lower ratio is the conclusion.
clone-lower-of = This is the lower of two ratios: { $person } against another person, and { $clone } against a clone.
clone-limit-covered = The ratio against a clone covers only these generators: { $generators }. A clone by another may pass for real speech.
clone-limit-unseen = When one of these was left out of the tests, up to { $share } of its clones got a ratio of 10 or more.
clone-limit-too-few = The population has clones of too few speakers ({ $speakers }) to weigh one.
clone-guard =
    { $guard ->
        [pauses] The pauses alone tell the population's clones from its real speech, so the two differ in how they were recorded. The ratio against a clone is held at 1.
        [indistinct] Through one recording chain, the population's clones cannot be clearly told from its real speech. The ratio against a clone is held at 1.
        [unchecked] Embeddings have no pauses to check, so the clones may differ from real speech only in how they were recorded.
       *[passed] The pauses alone cannot tell the clones from real speech.
    }

## Refusals and notes

refusal-no-clones = a machine may have imitated the suspect, and the population has clones of { $speakers } speakers where { $needed } are needed
remedy-add-clones = have that many volunteers cloned, with their consent, and add the clones to the population with the condition “clone”
refusal-known-clone = the known recording “{ $name }” is labelled as a clone
remedy-own-speech = give only the suspect's own speech
note-unknown-condition = Recordings that were left out because their condition is neither a normal voice, a known disguise nor a clone: { $count }.

## The section on clones

clones = The ratio against a clone
clone-how = Machines imitated { $speakers } of the population's speakers. From those clones and the real speech, a score was learnt for how real a recording sounds, and joined with the speaker score. Real speech and clones were then compared with the speaker's own recordings, each without that speaker in what was learnt. The ratio goes no further than those trials support.
clone-against-person = Against another person
clone-against-clone = Against a clone
clone-beside = The conditions are those of calibration { $number }.
clone-chain = Real speech, clones and the questioned recording were brought to one band and level, with noise at most { $decibels } dB below the speech.
clone-generator = Generator
clone-speakers = Speakers
clone-at-least-10 = Clones given 10 or more
clone-by-speaker = Speaker score
clone-by-realness = Realness
clone-by-pauses = Pauses
clone-unseen = With this generator left out
clone-trials = { $real } of real speech, from { $speakers } speakers; { $clones } of clones, from { $cloned } speakers
clone-weights = Weights
clone-weights-own = Realness { $realness }; speaker score { $speaker }
clone-detector = The laboratory's detector
clone-detector-weight = Weight { $weight }
clone-tippett = Tippett plot. Here the clones stand in the place of the different speakers.
clone-misleading = Clones given a ratio over 1; of 10 or more
clone-no-criteria = The population's own clones are the exception: their trials are given for each condition, and are held to no criterion.
