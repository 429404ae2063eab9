phonetics = Phonetisches Bild
phonetics-what = Diese automatischen Messungen beschreiben die Stimmen. F0 ist die Grundfrequenz, also die Stimmhöhe. Die Formanten F1 bis F4 sind die Resonanzen von Rachen und Mund, gemittelt über die Vokale.
phonetics-apart = Nichts davon ist ein weiteres Beweismittel, und nichts davon darf mit dem Likelihood-Quotienten multipliziert werden. Der automatische Vergleich stützt sich auf denselben Schall, der so doppelt zählen würde. Diese Werte sind nicht als Beleg dafür validiert, wer gesprochen hat.
phonetics-f0 = F0-Median (Hz)
phonetics-f0-range = F0-Umfang (Halbtöne)
phonetics-measured = { $name }; { $seconds } s Sprache
phonetics-speakers = { $speakers } Sprecher
phonetics-table = Der F0-Umfang ist der Abstand der Quartile. Ein Strich bedeutet, dass es zu wenig zu messen gab.
phonetics-shares = Unter jedem Wert steht der Anteil der Sprecher der Population mit einem niedrigeren Wert. Die Zeile der Population nennt den Median und die mittleren 80 % ihrer Sprecher, so wie sie aufgenommen wurden und in ihrer normalen Stimme.
phonetics-no-population = Die Population hat zu wenige Tonaufnahmen, um gemessen zu werden.
phonetics-spectrum = Das Langzeitspektrum, mit dem Mittel von 0,5 bis 3 kHz als 0 dB. Es hängt neben der Stimme immer auch vom Mikrofon ab.
phonetics-spectrum-marked = Es ist unzuverlässig für:
phonetics-frequency = Frequenz (kHz)
phonetics-level = Pegel (dB)
phonetics-median = Population: Median
phonetics-middle = Population: mittlere 80 %
phonetics-marked = Ein Wert mit einem Buchstaben ist unzuverlässig. Aus ihm sollte weder eine Ähnlichkeit noch ein Unterschied abgelesen werden.
phonetics-caveat = { $caveat ->
    [line] Eine Telefonleitung schneidet die tiefsten und die höchsten Frequenzen ab und verschiebt so die Formanten.
    [noise] Störgeräusche verdecken die schwächeren Anteile der Sprache.
    [room] Der Nachhall des Raums verwischt die Sprache.
    [disguise] Die Stimme ist verstellt oder könnte es sein, was jeden Messwert verändern kann.
   *[short] Es gibt so wenig Sprache, dass der Wert von den gesprochenen Wörtern abhängt.
}
