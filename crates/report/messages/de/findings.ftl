side-questioned = die fragliche Aufnahme
side-known = das Vergleichsmaterial
side-named =
    { $name ->
        [suspect] Das Vergleichsmaterial
       *[other] { $name }
    }

refusal-no-speech = { $side } enthält keine erkennbare Sprache
refusal-short = { $side } enthält { $seconds } s Sprache, nötig sind { $needed } s
refusal-short-sessions = { $side } enthält { $seconds } s Sprache, nötig sind { $needed } s aus einer Sitzung
refusal-noise = { $side } hat einen Signal-Rausch-Abstand von { $snr } dB, nötig sind { $needed } dB
refusal-in-population = das Sprachmaterial von „{ $name }“ ist auch in der Population enthalten
refusal-label =
    { $side } hat { $column ->
        [sex] beim Geschlecht
       *[language] bei der Sprache
    } die Angabe „{ $value }“, die in der Population selten oder gar nicht vorkommt ({ $values })
refusal-languages = die fragliche Aufnahme hat die Sprache „{ $questioned }“, das Vergleichsmaterial dagegen „{ $known }“
refusal-same-speech = die fragliche Äußerung ist auch in der Vergleichsaufnahme „{ $name }“ enthalten
refusal-second-voice = „{ $name }“ enthält etwa { $seconds } s lang eine zweite Stimme
refusal-two-voices = „{ $name }“ enthält zwei Stimmen, und die Hauptstimme spricht zu wenig
refusal-few-speakers = die Population umfasst { $speakers } Sprecher, nötig sind { $needed }
refusal-few-usable = die Population umfasst { $speakers } Sprecher, davon { $usable } mit 6 s Sprache, nötig sind { $needed }
refusal-disguised = { $side } enthält anscheinend eine verstellte Stimme ({ $voice }), und die Population hat keine Tonaufnahmen, die sich verstellen ließen
refusal-room = { $side } ist verhallt, und die Population hat keine Tonaufnahmen, die sich verhallen ließen
refusal-atypical = die Stimmen oder die Aufnahmen ähneln keiner in der Population

remedy-check-file = die Datei, ihren Kanal und den gewählten Abschnitt prüfen
remedy-longer = eine längere Aufnahme vorlegen
remedy-quieter = einen ruhigeren Abschnitt oder eine andere Aufnahme wählen
remedy-filter-speaker = diesen Sprecher aus der Population entfernen
remedy-label =
    eine Population { $column ->
        [sex] dieses Geschlechts
       *[language] dieser Sprache
    } wählen, mit gleicher Schreibweise der Angabe
remedy-language = die verdächtige Person in der Sprache der fraglichen Aufnahme aufnehmen
remedy-other-utterances = verschiedene Äußerungen vergleichen
remedy-mark-speaker = die Abschnitte des Sprechers markieren oder sich nach dem Abhören über die Prüfung auf eine zweite Stimme hinwegsetzen
remedy-add-speakers = Sprecher hinzufügen, möglichst mit je zwei Aufnahmen von verschiedenen Tagen
remedy-population-disguise = eine Population mit Tonaufnahmen wählen, die sich ebenso verstellen lassen
remedy-population-room = eine Population mit Tonaufnahmen wählen, die sich ebenso verhallen lassen
remedy-population-alike = eine Population mit gleichem Geschlecht, gleicher Sprache und gleicher Aufnahmeart wählen

note-excluded =
    { $seconds } s { $sound ->
        [crowd] Stimmengewirr
        [repeat] Wiederholungen früherer Äußerungen
       *[music] Musik oder andere Geräusche
    } wurden ausgelassen, bei { $places }{ $more ->
        [0] {""}
        [one] {" "}und an 1 weiteren Stelle
       *[other] {" "}und an { $more } weiteren Stellen
    }
note-other-voice = etwa { $seconds } s Sprache wurden als andere Person oder als Stimmwechsel ausgelassen; das Ergebnis gilt für die dargestellte Stimme, und die andere lässt sich durch Markieren ihrer Abschnitte vergleichen
note-copy = { $name } wurde als Kopie von { $original } ausgelassen.
note-scrap = { $name } wurde ausgelassen, weil darin zu wenig gesprochen wird.
note-population-left-out =
    { $count ->
        [one] 1 Aufnahme oder Sprecher wurde als Kopie oder mangels normaler Sprache ausgelassen.
       *[other] { $count } Aufnahmen oder Sprecher wurden als Kopien oder mangels normaler Sprache ausgelassen.
    }
note-population-doubles =
    { $count ->
        [one] 1 Datei ohne Sprecherangabe hat die Stimme einer anderen Datei und wird deren Sprecher zugerechnet.
       *[other] { $count } Dateien ohne Sprecherangabe haben die Stimme einer anderen Datei und werden deren Sprecher zugerechnet.
    }

caution-longer = { $name } enthält { $seconds } s Sprache, die entsprechenden Aufnahmen der Population nur etwa { $most } s. Die Validierung gilt für diese kürzere Dauer.
caution-surroundings = { $name } hat einen Raumklang oder Hintergrund, der sich bei der allgemeinen Population nicht nachbilden lässt.
caution-more =
    { $count ->
        [one] Es gibt 1 weitere solche Abweichung.
       *[other] Es gibt { $count } weitere solche Abweichungen.
    }

days-several =
    { $count ->
        [one] 1 Sprecher wird
       *[other] { $count } Sprecher werden
    } über verschiedene Sitzungen hinweg mit sich selbst verglichen.
days-one =
    { $count ->
        [one] 1 Sprecher hat keine zwei verschiedenen Sitzungen und gilt
       *[other] { $count } Sprecher haben keine zwei verschiedenen Sitzungen und gelten
    } als an einem Tag aufgenommen. Bei einem Fall über mehrere Tage { $trials ->
        [apart] gehen solche Sprecher nur in Vergleiche verschiedener Sprecher ein.
       *[lowered] werden die Werte solcher Sprecher im Vergleich mit sich selbst um die an anderen gemessene Veränderung von Tag zu Tag gesenkt und gestreut.
    }

allowance-one-session = Beide Seiten geben dieselbe Sitzung an; die Veränderung von Tag zu Tag wird daher nicht berücksichtigt.
allowance-days = Werte desselben Sprechers vom selben Tag werden um die Veränderung von Tag zu Tag gesenkt und gestreut.
allowance-real-voice = Jeder Vergleich desselben Sprechers wird zu { $percent } % so gesenkt und gestreut wie bei einer echten Stimmveränderung.
allowance-unknown-change = Der Quotient wird zu { $percent } % mit einem Quotienten von 1 gemischt, für eine Stimmveränderung, die keiner gemessenen gleicht.

setting-simulated = simulierte Verstellung „{ $voice }“
setting-extreme = simulierte Verstellung „{ $voice }“ in extremer Form
setting-real = echte Verstellung „{ $voice }“
setting-room = simulierter Raum mit { $seconds } s Nachhall
setting-line = simulierte Leitung ({ $line })
setting-no-line = keine Leitung
setting-noise = Rauschen mit { $snr } dB Abstand
setting-background = Hintergrund der Aufnahme mit { $snr } dB Abstand
setting-no-noise = kein zusätzliches Rauschen
setting-speech = etwa { $seconds } s Sprache
setting-all-speech = volle Länge
setting-second-line = { $setting }; zusätzlich über eine simulierte Leitung ({ $line })
setting-counterpart = { $setting }; außerdem in der simulierten Verstellung der anderen Seite
setting-embeddings = Embeddings wie übergeben
