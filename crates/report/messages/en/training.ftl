refusal-trained-on = the system was adapted on the speech or the voice of "{ $name }"
refusal-population-trained-on = the population has { $usable } usable speakers besides the { $trained } that the system was adapted on, and { $needed } are needed
remedy-unadapted = use the system as it was before adaptation, or one that was adapted on other people
note-population-trained-on =
    { $count ->
        [one] 1 speaker was left out, since the system was adapted on that voice.
       *[other] { $count } speakers were left out, since the system was adapted on their voices.
    }
