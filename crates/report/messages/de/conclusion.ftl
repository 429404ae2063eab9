report-title = Forensischer Stimmenvergleich

question = Fragestellung
question-asked = Die Aufnahmen wurden unter zwei Hypothesen bewertet. Eine Referenzpopulation von { $speakers } Sprechern steht für die anderen Personen, die gesprochen haben könnten.
proposition-same = Identitätshypothese
proposition-different = Gegenhypothese

conclusion = Schlussfolgerung
pair = { $questioned }, verglichen mit: { $suspect }
ratio-is = Likelihood-Quotient { $ratio }
mark-screening = nur zur Vorprüfung
mark-bounded = auf die Schranke begrenzt
refused = Es kann kein Likelihood-Quotient angegeben werden
refused-reason = Grund: { $reason }.
refused-remedy = Abhilfe: { $remedy }.

statement-times = Die Befunde sind etwa { $times }-mal so wahrscheinlich, wenn dies zutrifft:
statement-than = wie wenn dies zutrifft:
statement-even = Die Befunde sind etwa ebenso wahrscheinlich, wenn dies zutrifft:
statement-as = wie wenn dies zutrifft:

statement-in-words = In Worten:
verbal-same = { $grade } für die Identitätshypothese
verbal-different = { $grade } für die Gegenhypothese
verbal-neither = keine der beiden Hypothesen wird stärker gestützt als die andere
conclusion-not-probability = Ein Likelihood-Quotient gibt allein das Gewicht dieses Beweismittels an. Er ist nicht die Wahrscheinlichkeit, dass die verdächtige Person gesprochen hat; diese hängt auch von allen übrigen Beweisen ab.

pairs-compared = Verglichene Paare: { $pairs }. Paare, für die kein Quotient angegeben werden kann: { $refused }.
pairs-foremost = Hier stehen die { $count } höchsten Quotienten, die übrigen unter „Ergebnis im Einzelnen“. Bei vielen Paaren sind einige hohe Quotienten auch zwischen verschiedenen Sprechern zu erwarten.
pairs-reading = Ein Quotient von 20 bedeutet, dass die Befunde unter der Identitätshypothese 20-mal so wahrscheinlich sind wie unter der Gegenhypothese. Ein Quotient von 1/20 bedeutet das Umgekehrte.

limits = Grenzen dieser Schlussfolgerung
limit-screening-title = Nur zur Vorprüfung.
limit-screening = Verwendet wurde die allgemeine Population englischsprachiger Vorleser. Sie wurde nicht für diesen Fall ausgewählt; das Ergebnis kann Ermittlungen lenken, sollte aber nicht als Beweis dienen.
limit-bounded-title = Auf die Schranke begrenzt.
limit-bounded = Die Berechnung ergab einen stärkeren Quotienten, als die Tests an dieser Population belegen können. Angegeben ist der äußerste belegte Wert.
limit-poor-fit = Die Population passt möglicherweise nicht zu diesen Aufnahmen. Die Berechnung berücksichtigt das, was den Quotienten nur abschwächen kann.
limit-simulated = Eine Stimme ist verstellt oder könnte es sein. Das Verfahren wurde dafür an simulierter Verstellung getestet, nicht an Menschen, die ihre Stimme verstellen.
limit-unweighed = Eine mögliche Verstellung ließ sich nicht bewerten und zählt für keine der Hypothesen.
limit-share = Betroffene Paare: { $count }.
limit-one-day = Einige oder alle Sprecher der Population wurden nur an einem Tag aufgenommen. Die Veränderung einer Stimme von Tag zu Tag wurde an anderen Sprechern gemessen.
limit-2004 = Die sachverständige Person hat ein älteres Rechenverfahren gewählt, das eine schlecht passende Population nicht berücksichtigt.
limit-embeddings = Es lagen nur Embeddings vor. Länge, Qualität, Verstellung und Sprecherzahl der Aufnahmen wurden nicht geprüft, und die Population wurde nicht an deren Bedingungen angepasst.
limit-handled = Ein Teil des Materials wurde repariert oder ausgelassen; Näheres steht unter „Aufnahmen“.
limit-both-screened = Beide Stimmen wurden auf Verstellung geprüft.
limit-questioned-screened = Die fragliche Stimme wurde auf Verstellung geprüft.
limit-questioned-set = Die Verstellung der fraglichen Stimme wurde sachverständig auf „{ $voice }“ festgelegt.
limit-known-screened = Die Vergleichsstimme wurde auf Verstellung geprüft.
limit-known-set = Die Verstellung der Vergleichsstimme wurde sachverständig auf „{ $voice }“ festgelegt.
limit-disguise-missed = Eine unerkannte Verstellung oder starke Erregung kann den wahren Sprecher wie eine andere Person erscheinen lassen.
limit-second-voice = Jede Aufnahme wurde auf eine zweite Stimme geprüft. Spricht diese nur kurz oder klingt sie sehr ähnlich, kann sie unerkannt bleiben.
limit-one-speaker = Die sachverständige Person hat in jeder Aufnahme nur einen Sprecher festgestellt und sich über die Prüfung auf eine zweite Stimme hinweggesetzt.
limit-second-voice-found = Die Prüfung findet in { $name } dennoch eine zweite Stimme; die Aufnahme wurde wie vorgegeben verwendet.
limit-clone = Eine geklonte oder umgewandelte Stimme wird nicht erkannt und würde auf die nachgeahmte Person hinweisen.
limit-casework = Das Verfahren ist weder an echten Fällen noch an absichtlicher Stimmverstellung durch Menschen validiert.
