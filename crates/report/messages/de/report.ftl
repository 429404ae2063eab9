examiner-findings = Eigene Befunde der sachverständigen Person
examiner-findings-apart = Dies sind ihre eigenen Worte. Sie sind nicht in den Likelihood-Quotienten eingegangen.

result = Ergebnis im Einzelnen
result-interval = 95-%-Intervall { $range }
result-no-interval = ohne Intervall
result-held = auf die Schranke begrenzt, ohne Intervall
result-2004 = nach dem Verfahren von 2004
result-if-questioned = Verstellung der fraglichen Stimme
result-if-suspect = und der Vergleichsstimme
result-probability = Wahrscheinlichkeit
result-calibrated-on = Kalibriert an
result-undone = am besten aufgehoben durch eine Verschiebung um { $semitones } Halbtöne
result-set = sachverständig festgelegt
result-on-nothing = nichts: Die Population erlaubt dazu keine Aussage
result-on-normal = normalen Stimmen
result-on-simulated = simulierter Verstellung
result-on-real = echter Verstellung
result-log = log₁₀ LR { $log }, validiert als Kalibrierung { $number }. Die Kalibrierung allein ergäbe { $unbounded }.
result-bounded = Der Quotient ist auf den äußersten Wert begrenzt, den die Validierung belegt.
result-fit = Der Quotient berücksichtigt mit einer Wahrscheinlichkeit von { $chance }, dass die Population nicht zu diesen Aufnahmen passt (Atypizität { $atypicality }; die der Population selbst liegt bei etwa 0 ± { $deviation }).
result-poor-fit = Das rückt ihn näher an 1. Eine Population, die dem Fall in Stimmen, Sprache und Aufnahmebedingungen näher ist, kann ein stärkeres Ergebnis erlauben.
result-listed = Hier stehen die { $count } höchsten Quotienten, alle Paare in der Datei lrs.csv.
result-disguises = Verstellung: fraglich; Vergleich
result-simulated = simuliert
result-refused = Abgelehnt: { $reason }; { $remedy }

recordings = Aufnahmen
exhibit-questioned = Fragliche Aufnahme: { $name }
exhibit-known = Vergleichsaufnahme, { $suspect }: { $name }
exhibit-format = Format
exhibit-channel = { $rate } Hz, Kanal { $channel } von { $channels }
exhibit-quality = Qualität
exhibit-measures = Signal-Rausch-Abstand { $snr } dB, Sprache bis { $bandwidth } kHz, { $clipped } übersteuert
exhibit-telephone = als Telefonsprache behandelt ({ $line })
exhibit-surroundings = Umgebung
exhibit-room = So verhallt wie ein typischer Raum mit { $seconds } s Nachhall
exhibit-dry = Wenig Nachhall
exhibit-background = Stimmen, Musik oder Brummen in den Pausen
exhibit-plain-noise = einfaches Rauschen in den Pausen
exhibit-regions = Abschnitte
exhibit-region-count = { $count } markiert, im Anhang aufgeführt
exhibit-second-voice = Zweite Stimme
exhibit-second-voice-for = Etwa { $seconds } s der Sprache klingen nach einer anderen Person.
exhibit-speech = Gefundene Sprache
exhibit-speech-found = { $seconds } s zwischen { $start } s und { $end } s, dunkel dargestellt
exhibit-voice = Stimme
exhibit-voiced = { $share } stimmhaft
exhibit-pitch =
    Median der F0 { $hz } Hz, { $semitones ->
        [one] 1 Halbton
       *[other] { $semitones } Halbtöne
    } { $side ->
        [below] unter
       *[above] über
    } dem für dieses Geschlecht üblichen Wert
exhibit-screening = Prüfung auf Verstellung
exhibit-strained = gepresst
exhibit-overruled = durch sachverständige Festlegung ersetzt
exhibits-questioned = Fragliche Aufnahmen
exhibits-known = Vergleichsaufnahmen
exhibits-speech = Sprache (s)
exhibits-snr = SNR (dB)

population = Referenzpopulation
population-source = Quelle
population-size = Umfang
population-counts = { $speakers } Sprecher, { $recordings } Aufnahmen
population-minutes = { $minutes } Minuten Sprache
population-days = Aufnahmetage

validation = Validierung
validation-how = Die Sprecher der Population wurden unter den Bedingungen des Falls miteinander verglichen, jeweils ohne die beteiligten Sprecher in der Kalibrierung. Die richtigen Antworten sind bekannt; die Testvergleiche zeigen daher, wie oft solche Quotienten in die Irre führen.
validation-none = Es wurde nichts kalibriert, weil kein Paar verglichen werden konnte.
validation-allowances-stored = Die Korrekturen jeder Kalibrierung stehen in der Datei findings.json.
calibration-number = Kalibrierung { $number }
calibration-mean = im Mittel { $seconds } s
calibration-weights = Gewichte der Modelle
calibration-mixture = Mischung aus { $numbers }
calibration-mixture-how = Jeder Testvergleich wurde selbst auf Verstellung geprüft, mit diesen Kalibrierungen bewertet und wie der Fall gemischt. Die wahren Stimmen der Testvergleiche sind die von { $shares }.
trial-counts = { $same } mit demselben Sprecher, von { $speakers } Sprechern; { $different } mit verschiedenen Sprechern, von { $pairs } Paaren
caption-tippett = Tippett-Diagramm. Je weiter die Kurven auseinanderliegen, desto besser werden Sprecher unterschieden. Irreführend sind Vergleiche desselben Sprechers links von 0 und Vergleiche verschiedener Sprecher rechts davon.
caption-scores = Die Ähnlichkeitswerte hinter der Kalibrierung. Ein höherer Wert bedeutet größere Ähnlichkeit.
metric-cllr = Kosten der Log-Likelihood-Quotienten, Cllr (0 ist perfekt, 1 nicht besser als gar keine Aussage)
metric-min-cllr = Dasselbe bei idealer Kalibrierung und ohne Schranken
metric-eer = Gleichfehlerrate
metric-different = Verschiedene Sprecher mit einem Quotienten über 1; ab 10; ab 100
metric-same = Derselbe Sprecher mit einem Quotienten unter 1; bis 1/10
metric-bounds = Durch die Validierung belegte Quotienten
sensitivity = Empfindlichkeit
sensitivity-how = Wie jeder Quotient ausgefallen wäre, wenn ein Umstand anders gewesen wäre. Keiner dieser Werte ersetzt den angegebenen Quotienten.
sensitivity-reported = Angegeben: { $ratio }
sensitivity-population = Kalibriert an der einen Hälfte der Sprecher der Population; an der anderen
sensitivity-methods =
    Ohne Korrektur für die Passung der Population: { $estimator ->
        [sources] Verfahren von 2004
       *[logistic] logistische Kalibrierung
    }; PAV; bi-gaußsche Kalibrierung
sensitivity-speech = Aus der ersten Hälfte der fraglichen Sprache; aus der zweiten
sensitivity-refused = abgelehnt
sensitivity-too-short = zu kurz zum Halbieren

chart-log-ratio = log10 des Likelihood-Quotienten
chart-trials = Vergleiche (%)
chart-tippett-same = Derselbe Sprecher, LR höchstens so hoch
chart-tippett-different = Verschiedene Sprecher, LR mindestens so hoch
chart-this-case = Dieser Fall
chart-score = Normierter Ähnlichkeitswert
chart-scores-same = Werte desselben Sprechers
chart-scores-different = Werte verschiedener Sprecher
chart-time = Zeit (s)

method = Verfahren
method-speech-title = Sprache.
method-speech = Sprache wird anhand ihrer Leistung im Telefonband von Pausen, Rauschen und Signaltönen unterschieden. Kanäle werden nie gemischt.
method-conditions-title = Bedingungen.
method-conditions = Die Aufnahmen der Population werden durch Simulation an Leitung, Raum, Rauschen und Dauer angepasst, auf der einen Seite an die fragliche Aufnahme, auf der anderen an das Vergleichsmaterial. Nennt die Validierung eine Leitung, die eine Aufnahme des Falls nicht durchlaufen hat, so durchläuft auch diese Aufnahme sie.
method-disguise-title = Verstellung.
method-disguise = Jede Aufnahme wird für sich auf acht Verstellungen geprüft. Für jedes plausible Stimmenpaar werden auch die beiden Seiten der Population in diese Stimmen gebracht, durch Simulation, sofern sie keine echten Aufnahmen davon enthält; die Quotienten werden nach den Wahrscheinlichkeiten der Prüfung gemittelt. Wo eine Tonhöhenverschiebung die Verstellung aufheben könnte, werden mehrere Verschiebungen versucht und der beste Wert behalten, im Fall wie in jedem Testvergleich. Menschen verändern ihre Stimme stärker als eine Simulation; die Kalibrierung berücksichtigt das nach Messungen an gespielten Emotionen. Der gemittelte Quotient wird als Ganzes validiert und beschränkt, wobei jeder Testvergleich die Prüfung durchläuft.
method-scores-title = Ähnlichkeitswerte.
method-scores = Ein Wert misst, wie ähnlich sich zwei Stimmen sind, bezogen auf die Ähnlichkeit jeder der beiden zu den Stimmen der Population.
method-2004-title = Der Quotient.
method-2004 = Er folgt einer Rekonstruktion des Verfahrens von Künzel, Gonzalez-Rodriguez und Ortega-García (2004), das anstelle des Standardverfahrens gewählt wurde: die Dichte des Werts unter den eigenen Werten der verdächtigen Person, geteilt durch seine Dichte unter denen der Population. Er berücksichtigt die Passung der Population nicht und hat kein Intervall.
method-calibration-title = Kalibrierung.
method-calibration = Eine regularisierte logistische Regression über die Testvergleiche der Population macht aus einem Wert einen Likelihood-Quotienten. Jeder Sprecher und jedes Sprecherpaar zählt einmal; Paare mit verschiedenem angegebenem Geschlecht werden nicht verwendet.
method-fit-title = Passung.
method-fit = Zwei Aufnahmen, die einen Raum, eine Sprache oder einen Text teilen, die der Population fehlen, wirken ähnlicher, als sie sind. Je weiter sie von der Population entfernt liegen, desto stärker wird das berücksichtigt, und zwar stets nur in Richtung 1. Nicht jede solche Abweichung ist erkennbar.
method-bounds-title = Schranken.
method-bounds = Der Quotient bleibt innerhalb dessen, was die Validierung belegt (empirische untere und obere Schranke, Vergeer et al. 2016).
method-interval-title = Das Intervall.
method-interval = Es entsteht, indem Werte, Kalibrierung und Schranken jeweils ohne ein Achtel der Sprecher der Population neu berechnet werden (Jackknife). Es zeigt allein den Einfluss der Populationsgröße. Ein Quotient, der auf eine Schranke oder auf 1 begrenzt ist, hat keines.
scale = Verbale Skala: { $name }
scale-ratio = Quotient oder sein Kehrwert
scale-under = unter { $ratio }
scale-or-more = { $ratio } und mehr
scale-no-support = keine Unterstützung

signature-covers = Die Unterschrift gilt für diesen Bericht und seinen Anhang.
annex = Anhang: Dateien und Software
annex-how = Ein SHA-256-Wert ist der Fingerabdruck einer Datei. Hat eine Datei noch den hier genannten Wert, so ist sie seit der Untersuchung unverändert.
annex-annotation = { $name } (die markierten Abschnitte)
annex-more-regions = und { $count } weitere in der Datei findings.json
annex-population = Dieser Wert steht für alle ihre Aufnahmen und deren Angaben. Die Freiwilligen werden nicht genannt.
annex-program = Software
annex-system = System
annex-engine = Modell
