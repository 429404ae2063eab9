refusal-trained-on = el sistema se adaptó con el habla o la voz de «{ $name }»
refusal-population-trained-on = la población tiene { $usable } hablantes utilizables además de los { $trained } con los que se adaptó el sistema, y se necesitan { $needed }
remedy-unadapted = usar el sistema sin adaptar, o uno adaptado con otras personas
note-population-trained-on =
    { $count ->
        [one] Se excluyó a 1 hablante, porque el sistema se adaptó con su voz.
       *[other] Se excluyó a { $count } hablantes, porque el sistema se adaptó con sus voces.
    }
