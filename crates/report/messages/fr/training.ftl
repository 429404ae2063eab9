refusal-trained-on = le système a été adapté sur la parole ou la voix de « { $name } »
refusal-population-trained-on = la population compte { $usable } locuteurs utilisables en plus des { $trained } sur lesquels le système a été adapté, et il en faut { $needed }
remedy-unadapted = utiliser le système non adapté, ou un système adapté sur d’autres personnes
note-population-trained-on =
    { $count ->
        [one] { $count } locuteur a été écarté, car le système a été adapté sur sa voix.
       *[other] { $count } locuteurs ont été écartés, car le système a été adapté sur leurs voix.
    }
