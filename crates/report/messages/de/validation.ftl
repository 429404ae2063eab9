validity-title = Validierung eines Verfahrens zum Stimmenvergleich
validity-reference = Kennung
validity-scope = Geltungsbereich
validity-pass = Bestanden
validity-fail = Nicht bestanden
validity-passed =
    { $all ->
        [one] Die Kriterien sind erfüllt
       *[other] Die Kriterien sind unter allen { $all } Bedingungen erfüllt
    }
validity-failed =
    { $all ->
        [one] Die Kriterien sind nicht erfüllt
       *[other] Die Kriterien sind unter { $failed } von { $all } Bedingungen nicht erfüllt
    }
validity-on-test = Beurteilt wurden sie an einem Testsatz von { $speakers } Sprechern, die an der Kalibrierung mit { $population } anderen keinen Anteil hatten.
validity-on-population = Beurteilt wurden sie durch Kreuzvalidierung an den { $speakers } Sprechern der Referenzpopulation.
validity-no-criteria = Das Labor hat keine eigenen Kriterien festgelegt. Ein Bestehen besagt nur, dass das Verfahren überhaupt Information liefert.

validity-limits = Grenzen dieser Validierung
validity-limit-cases = Sie gilt für Fälle, deren Sprecher, Sprechweise und Aufnahmen den hier beschriebenen gleichen. Ob das auf einen Fall zutrifft, ist sachverständig zu beurteilen.
validity-limit-no-test = Es gab keinen gesonderten Testsatz. Sie zeigt daher nicht, wie sich das Verfahren bei Aufnahmen anderer Herkunft bewährt.
validity-limit-test-days = Im Testsatz stammen einige oder alle Vergleiche desselben Sprechers vom selben Tag. Stimmen verändern sich von Tag zu Tag; die Zahlen sind daher besser, als sie in der Fallarbeit sein werden.
validity-limit-simulated = Die Verstellung wurde simuliert, in den Testvergleichen wie in der Kalibrierung. Menschen, die ihre Stimme verstellen, sind schwerer zu erkennen.
validity-limit-screening = Jede Bedingung war dem Verfahren bekannt. Nicht getestet wurden die Prüfung auf Verstellung, die Prüfungen zur Ablehnung einer Aufnahme und geklonte Stimmen.
validity-limit-training = Das Programm kann nicht feststellen, ob das System mit einem dieser Sprecher trainiert wurde. Das Labor muss dies ausschließen.

validity-criteria = Kriterien
validity-criteria-how = Jede Bedingung muss jedes Kriterium erfüllen. Das erste gilt immer, gemäß dem Konsens von Morrison et al. (2021). Genauigkeit, Trennschärfe und Kalibrierung sind zu verstehen wie bei Meuwly et al. (2017).
validity-criteria-plan = Der Anhang nennt den Fingerabdruck des Plans, der sie festlegt; damit lässt er sich mit einem vorab hinterlegten Plan abgleichen.
validity-characteristic = Merkmal
validity-measure = Maß
validity-limit = Grenzwert
validity-worst = Schlechteste Bedingung
validity-unmeasured = nicht gemessen
validity-characteristic-of =
    { $criterion ->
        [informative] Genauigkeit
        [cllr] Genauigkeit
        [cllr_upper] Genauigkeit
        [min_cllr] Trennschärfe
        [eer] Trennschärfe
        [calibration_loss] Kalibrierung
        [group_cllr] Robustheit
       *[other] Irreführende Befunde
    }
validity-criterion =
    { $criterion ->
        [cllr_upper] Obere Intervallgrenze des Cllr
        [min_cllr] Cllr bei idealer Kalibrierung
        [eer] Gleichfehlerrate
        [calibration_loss] Cllr-Verlust durch die Kalibrierung
        [same_below_1] Derselbe Sprecher mit einem Quotienten unter 1
        [same_at_most_tenth] Derselbe Sprecher mit einem Quotienten bis 1/10
        [different_above_1] Verschiedene Sprecher mit einem Quotienten über 1
        [different_at_least_10] Verschiedene Sprecher mit einem Quotienten ab 10
        [group_cllr] Höchster Cllr eines Geschlechts oder Alters
       *[cllr] Cllr
    }

validity-test-set = Testsatz
validity-cross-validation = Kreuzvalidierung
validity-method-conditions = Die Aufnahmen jeder Seite werden durch Simulation an deren Verstellung, Raum, Leitung, Rauschen und Dauer angepasst. Echte Aufnahmen einer Verstellung werden verwendet, wo es genug davon gibt.
validity-method-cross-validation = Die Sprecher der Population werden auf acht Teile verteilt. Jeder Testvergleich wird ohne die Teile seiner eigenen Sprecher bewertet, kalibriert und beschränkt. Auf die Werte desselben Sprechers werden die bei jeder Bedingung genannten Korrekturen angewandt.
validity-method-test = Jedes Paar wird wie ein Fall bewertet, mit der Kalibrierung und den Schranken der ganzen Population. Sein Wert bleibt ohne Korrektur. Kein Sprechername und keine Äußerung kommt in beiden Sätzen vor.
validity-method-figures-title = Kennzahlen.
validity-method-figures = Alle beziehen sich auf die Quotienten, wie sie angegeben würden, also innerhalb der Schranken. Das Intervall des Cllr entsteht, indem die Sprecher bei fester Kalibrierung tausendmal neu gezogen werden. Eine Rate von 0 besagt nur, dass diese Vergleiche keinen solchen Fall zeigten.

validity-condition = Bedingung { $number }
validity-bounds = Belegte Quotienten
validity-missed = Nicht erfüllt
validity-miss = { $measure }: { $value }
validity-test-plotted = Testsatz (abgebildet)
validity-counts = Sprecher; Vergleiche desselben Sprechers; verschiedener Sprecher
validity-refused = Abgelehnte Vergleiche, als Quotient von 1 gezählt
validity-caption-entropy = Empirische Kreuzentropie. Die Quotienten sind informativ, wo die durchgezogene Kurve unter der ohne Befund liegt. Ihr Abstand zur idealen Kurve ist der Verlust durch die Kalibrierung.
validity-groups = Nach Vergleichssprecher
validity-speakers = Sprecher
validity-same-misleading = Derselbe Sprecher, LR unter 1
validity-different-misleading = Verschiedene Sprecher, über 1
validity-too-few = zu wenige Sprecher
validity-age-under = unter { $age }
validity-age-from = ab { $age }
validity-no-groups =
    Ergebnisse nach { $column ->
        [sex] Geschlecht
       *[age] Alter
    } fehlen, weil es nicht angegeben wurde.
chart-as-reported = Wie angegeben
chart-ideal = Ideal kalibriert
chart-no-evidence = Ohne Befund
chart-prior-odds = log10 der A-priori-Chance
chart-cross-entropy = Kreuzentropie (Bit)

validity-plan = Plan
validity-sources = Quellen
