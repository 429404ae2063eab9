### Several recordings of one person: a series of calls, and a suspect's recordings that differ.

series = Die Aufnahmen zusammengenommen
series-pair = { $calls }, als ein Sprecher genommen, verglichen mit { $suspect }
series-foremost = Hier stehen die { $count } höchsten Quotienten, die übrigen unter „Die Aufnahmen zusammengenommen“. Bei vielen Paaren sind einige hohe Quotienten auch zwischen verschiedenen Sprechern zu erwarten.
series-limit = Beide Hypothesen setzen voraus, dass eine Person alle fraglichen Aufnahmen einer Serie gesprochen hat. Der Quotient belegt das nicht und gilt nur unter dieser Voraussetzung.
series-limit-partial = Aufnahmen, die nicht bewertet werden konnten oder eine andere wiederholen, blieben unberücksichtigt.
series-no-product-title = Die Quotienten einzelner Aufnahmen dürfen nicht multipliziert werden.
series-no-product = Sie sind nicht unabhängig: Wer zufällig wie die verdächtige Person klingt, tut das in jeder Aufnahme, und alle wurden mit demselben Vergleichsmaterial verglichen. Ein Produkt zählte diese eine Ähnlichkeit mehrfach.
series-singles = Sie stehen unter „Ergebnis im Einzelnen“ nur, um den Beitrag jeder Aufnahme zu zeigen.
series-how = Die Scores der Aufnahmen wurden gemittelt, jeder danach, wie viel seine Bedingungen und seine Stimme zeigen können. Die Sprecher der Population durchliefen dieselbe Serie, unter denselben Bedingungen und Verstellungen, und wurden ebenso gemittelt. Der Quotient ist an diesen Vergleichen kalibriert und validiert, mit den Korrekturen der einzelnen Aufnahmen.
series-used = Verwendete Aufnahmen
series-left-out = Nicht verwendet
series-fit = Der Quotient berücksichtigt eine Wahrscheinlichkeit von { $chance }, dass die Population nicht zu diesen Aufnahmen passt.
series-discord = die Aufnahmen widersprechen einander: „{ $supporting }“ spricht deutlich für die verdächtige Person, „{ $opposing }“ deutlich für eine andere
series-discord-remedy = sie können von verschiedenen Personen stammen, daher jede Aufnahme für sich bewerten
strays-left-out = Nicht verwendet, da die Stimme von den übrigen Vergleichsaufnahmen abweicht: { $names }.
strays-kept = Die Stimme in { $others } weicht von der in { $names } ab. Alle wurden der verdächtigen Person zugerechnet; das Ergebnis gilt nicht, wenn eine von einer anderen Person stammt.
strays-refusal = die Vergleichsaufnahmen scheinen von verschiedenen Personen zu stammen: { $names } gegenüber { $others }
strays-remedy = fremde Aufnahmen entfernen oder sich nach dem Abhören über die Prüfung hinwegsetzen
