language-code = de

number-decimal-mark = ,
number-group-mark = .
number-grouped-from = 4
number-percent = { $number }{"\u00A0"}%
from-to = { $low } bis { $high }
span = { $start }–{ $end } s
page-of = Seite { $page } von { $pages }

list-item = { $item }
joined = { $first }; { $second }
in-english = { $text } [englischer Originaltext]

reference = Aktenzeichen
examiner = Sachverständige Person
reviewer = Geprüft von
date = Datum
notes = Anmerkungen
signature = Unterschrift
signature-place-date = Ort und Datum

ratio = Likelihood-Quotient
ratio-short = LR
interval = 95-%-Intervall
in-words = In Worten
recording = Aufnahme
questioned-recording = Fragliche Aufnahme
suspect = Verdächtige Person
questioned-side = Fragliche Seite
known-side = Vergleichsseite
handling = Bearbeitung
trials = Testvergleiche
allowances = Korrekturen
calibration = Kalibrierung
voice =
    { $voice ->
        [none] keine
        [high] erhöht
        [low] abgesenkt
        [nose] Nase zugehalten
        [old] älter klingend
        [young] jünger klingend
        [whisper] geflüstert
        [changer-up] Stimmwandler, höher
        [changer-down] Stimmwandler, tiefer
       *[other] { $voice }
    }
sex =
    { $sex ->
        [m] männlich
        [f] weiblich
       *[other] { $sex }
    }
label =
    { $column ->
        [speaker] Sprecher
        [session] Sitzung
        [sex] Geschlecht
        [age] Alter
        [language] Sprache
        [device] Gerät
        [description] Beschreibung
        [condition] Bedingung
        [label] Markiert als
        [tier] Ebene
        [f0_floor] Tiefste F0 (Hz)
        [f0_ceiling] Höchste F0 (Hz)
       *[other] { $column }
    }

stock-same = In der fraglichen Aufnahme spricht die verdächtige Person.
stock-different = In der fraglichen Aufnahme spricht eine andere Person aus der Referenzpopulation.
stock-weak = schwache Unterstützung
stock-moderate = mäßige Unterstützung
stock-moderately-strong = mäßig starke Unterstützung
stock-strong = starke Unterstützung
stock-very-strong = sehr starke Unterstützung
stock-extremely-strong = äußerst starke Unterstützung
stock-suspect = verdächtige Person
stock-generic = allgemeine Population
stock-generic-description = Vierzig Erwachsene, die zu Hause englische Hörbücher lesen, aus LibriSpeech test-clean (Panayotov et al. 2015, CC BY 4.0). Jedes Kapitel zählt als eine Sitzung.
stock-as-given = wie übergeben
stock-some-left-out = einige Sprecher wurden ausgeschlossen
stock-not-given = nicht angegeben
