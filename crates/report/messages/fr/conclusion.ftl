report-title = Comparaison forensique de voix

question = Question posée
question-asked = Les enregistrements ont été évalués sous deux propositions. Une population de référence de { $speakers } locuteurs représente les autres personnes qui auraient pu parler.
proposition-same = Même locuteur
proposition-different = Autre locuteur

conclusion = Conclusion
pair = { $questioned }, comparé avec : { $suspect }
ratio-is = Rapport de vraisemblance { $ratio }
mark-screening = pour un premier tri seulement
mark-bounded = ramené à la borne
refused = Aucun rapport de vraisemblance ne peut être donné
refused-reason = Motif : { $reason }.
refused-remedy = Solution : { $remedy }.

statement-times = Les résultats sont environ { $times } fois plus probables si ceci est vrai :
statement-than = que si ceci est vrai :
statement-even = Les résultats sont à peu près aussi probables si ceci est vrai :
statement-as = que si ceci est vrai :

statement-in-words = En mots :
verbal-same = { $grade } à la proposition du même locuteur
verbal-different = { $grade } à la proposition d’un autre locuteur
verbal-neither = aucune proposition n’est mieux soutenue que l’autre
conclusion-not-probability = Un rapport de vraisemblance exprime le poids de ce seul indice. Ce n’est pas la probabilité que la personne suspectée ait parlé, laquelle dépend aussi de tous les autres éléments du dossier.

pairs-compared = Paires comparées : { $pairs }. Paires pour lesquelles aucun rapport ne peut être donné : { $refused }.
pairs-foremost = Les { $count } rapports les plus élevés figurent ici, les autres sous « Résultat détaillé ». Parmi de nombreuses paires, il faut s’attendre à quelques rapports élevés entre locuteurs différents.
pairs-reading = Un rapport de 20 signifie que les résultats sont 20 fois plus probables si la proposition du même locuteur est vraie que si celle d’un autre locuteur l’est. Un rapport de 1/20 signifie l’inverse.

limits = Limites de cette conclusion
limit-screening-title = Pour un premier tri seulement.
limit-screening = La population est la population générique de lecteurs anglophones. Elle n’a pas été choisie pour ce dossier : le résultat peut orienter une enquête, mais ne devrait pas servir de preuve.
limit-bounded-title = Ramené à la borne.
limit-bounded = Le calcul a donné un rapport plus fort que ce que les essais sur cette population peuvent étayer. La valeur indiquée est la plus extrême qu’ils étayent.
limit-poor-fit = La population ne correspond peut-être pas à ces enregistrements. Le calcul en tient compte, ce qui ne peut qu’atténuer le rapport.
limit-simulated = Une voix est ou pourrait être déguisée. La méthode a été testée pour cela sur un déguisement simulé, non sur des personnes qui déguisent leur voix.
limit-unweighed = Un déguisement possible n’a pas pu être évalué et ne compte pour aucune des propositions.
limit-share = Paires concernées : { $count }.
limit-one-day = Tout ou partie des locuteurs de la population n’ont été enregistrés qu’un seul jour. Le changement d’une voix d’un jour à l’autre a été mesuré sur d’autres locuteurs.
limit-2004 = L’expert a choisi un calcul plus ancien, qui ne tient pas compte d’une population mal adaptée.
limit-embeddings = Seuls des vecteurs de locuteur ont été fournis. Ni la durée, ni la qualité, ni le déguisement, ni le nombre de locuteurs des enregistrements n’ont été vérifiés, et la population n’a pas été mise dans leurs conditions.
limit-handled = Une partie du matériel a été réparée ou écartée, comme indiqué sous « Enregistrements ».
limit-both-screened = Un déguisement a été recherché dans les deux voix.
limit-questioned-screened = Un déguisement a été recherché dans la voix de question.
limit-questioned-set = L’expert a fixé le déguisement de la voix de question à « { $voice } ».
limit-known-screened = Un déguisement a été recherché dans la voix de comparaison.
limit-known-set = L’expert a fixé le déguisement de la voix de comparaison à « { $voice } ».
limit-disguise-missed = Un déguisement non détecté ou une forte émotion peuvent faire passer le vrai locuteur pour un autre.
limit-second-voice = Une seconde voix a été recherchée dans chaque enregistrement. Elle peut échapper à la détection si elle parle peu ou ressemble beaucoup à la première.
limit-one-speaker = L’expert a constaté que chaque enregistrement contient un seul locuteur et a passé outre à la détection d’une seconde voix.
limit-second-voice-found = La détection trouve pourtant une seconde voix dans { $name }, qui a été utilisé tel que l’expert l’a fourni.
limit-clone = Une voix clonée ou convertie n’est pas détectée et désignerait la personne imitée.
limit-casework = La méthode n’a été validée ni sur des dossiers réels ni sur un déguisement humain volontaire.
