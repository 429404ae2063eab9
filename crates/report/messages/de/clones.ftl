stock-a-person = Es handelt sich um einen Menschen, der mit den eigenen Sprechorganen spricht, nicht um eine Maschine.
stock-clone = In der fraglichen Aufnahme hat eine Maschine die Stimme der verdächtigen Person nachgeahmt.
proposition-clone = Klonhypothese
verbal-clone = { $grade } für die Klonhypothese
clone-question = Die erste Hypothese wurde gegen jede der beiden anderen bewertet; der niedrigere Quotient ist das Ergebnis.
clone-lower-of = Dies ist der niedrigere von zwei Quotienten: { $person } gegenüber einer anderen Person und { $clone } gegenüber einem Klon.
clone-limit-covered = Der Quotient gegenüber einem Klon erfasst nur diese Generatoren: { $generators }. Der Klon eines anderen kann als echte Sprache durchgehen.
clone-limit-unseen = Wurde einer davon in den Tests ausgelassen, erhielten bis zu { $share } seiner Klone einen Quotienten von 10 oder mehr.
clone-limit-too-few = Die Population enthält Klone von zu wenigen Sprechern ({ $speakers }), um dies zu bewerten.
clone-guard =
    { $guard ->
        [pauses] Schon die Pausen unterscheiden die Klone der Population von ihrer echten Sprache; beide wurden also verschieden aufgenommen. Der Quotient gegenüber einem Klon wird auf 1 gesetzt.
        [indistinct] Über dieselbe Aufnahmekette lassen sich die Klone der Population nicht klar von ihrer echten Sprache unterscheiden. Der Quotient gegenüber einem Klon wird auf 1 gesetzt.
        [unchecked] Embeddings haben keine prüfbaren Pausen; die Klone unterscheiden sich von echter Sprache daher womöglich nur in der Aufnahme.
       *[passed] Die Pausen allein unterscheiden die Klone nicht von echter Sprache.
    }

refusal-no-clones = eine Maschine könnte die verdächtige Person nachgeahmt haben, und die Population enthält Klone von { $speakers } Sprechern; nötig sind { $needed }
remedy-add-clones = so viele Freiwillige mit deren Einwilligung klonen und die Klone mit der Bedingung „clone“ in die Population aufnehmen
refusal-known-clone = die Vergleichsaufnahme „{ $name }“ ist als Klon gekennzeichnet
remedy-own-speech = nur eigene Sprache der verdächtigen Person verwenden
note-unknown-condition = Aufnahmen, die ausgelassen wurden, weil ihre Bedingung weder normale Stimme noch bekannte Verstellung noch Klon ist: { $count }.

clones = Der Quotient gegenüber einem Klon
clone-how = Maschinen haben { $speakers } Sprecher der Population nachgeahmt. Aus diesen Klonen und der echten Sprache wurde ein Wert dafür gelernt, wie echt eine Aufnahme klingt, und mit dem Sprecherwert verbunden. Echte Sprache und Klone wurden dann mit den Aufnahmen des jeweiligen Sprechers verglichen, ohne dass dieser in das Gelernte einging. Der Quotient geht nicht weiter, als diese Tests belegen.
clone-against-person = Gegenüber einer anderen Person
clone-against-clone = Gegenüber einem Klon
clone-beside = Die Bedingungen sind die der Kalibrierung { $number }.
clone-chain = Echte Sprache, Klone und die fragliche Aufnahme wurden auf dasselbe Band und denselben Pegel gebracht, mit Rauschen höchstens { $decibels } dB unter der Sprache.
clone-generator = Generator
clone-speakers = Sprecher
clone-at-least-10 = Klone mit 10 oder mehr
clone-by-speaker = Sprecherwert
clone-by-realness = Echtheit
clone-by-pauses = Pausen
clone-unseen = Ohne diesen Generator
clone-trials = { $real } mit echter Sprache von { $speakers } Sprechern; { $clones } mit Klonen von { $cloned } Sprechern
clone-weights = Gewichte
clone-weights-own = Echtheit { $realness }; Sprecherwert { $speaker }
clone-detector = Detektor des Labors
clone-detector-weight = Gewicht { $weight }
clone-tippett = Tippett-Diagramm. Die Klone stehen hier an der Stelle der verschiedenen Sprecher.
clone-misleading = Klone mit einem Quotienten über 1; von 10 oder mehr
clone-no-criteria = Ausgenommen sind die Klone der Population: Ihre Tests stehen bei jeder Bedingung und werden an keinem Kriterium gemessen.
