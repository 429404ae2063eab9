examiner-findings = Constatations propres de l’expert
examiner-findings-apart = Ce sont les mots de l’expert. Ils ne sont pas entrés dans le rapport de vraisemblance.

result = Résultat détaillé
result-interval = intervalle à 95 % : { $range }
result-no-interval = sans intervalle
result-held = ramené à la borne, sans intervalle
result-2004 = selon l’estimateur de 2004
result-if-questioned = Déguisement de la voix de question
result-if-suspect = et de la voix de comparaison
result-probability = Probabilité
result-calibrated-on = Calibré sur
result-undone = le mieux annulé par un décalage de { $semitones } demi-tons
result-set = fixé par l’expert
result-on-nothing = rien : la population ne permet pas d’en juger
result-on-normal = des voix normales
result-on-simulated = un déguisement simulé
result-on-real = un déguisement réel
result-log = log₁₀ LR { $log }, validé par la calibration { $number }. La calibration seule donnerait { $unbounded }.
result-bounded = Le rapport est ramené à la valeur la plus extrême que la validation étaye.
result-fit = Le rapport tient compte d’une probabilité de { $chance } que la population ne corresponde pas à ces enregistrements (atypicité { $atypicality }, celle de la population étant d’environ 0 ± { $deviation }).
result-poor-fit = Cela le rapproche de 1. Une population plus proche du dossier par les voix, la langue et les conditions d’enregistrement pourrait permettre un résultat plus fort.
result-listed = Les { $count } rapports les plus élevés figurent ici, et toutes les paires dans le fichier lrs.csv.
result-disguises = Déguisement : question ; comparaison
result-simulated = simulé
result-refused = Refusé : { $reason } ; { $remedy }

recordings = Enregistrements
exhibit-questioned = De question : { $name }
exhibit-known = De comparaison, { $suspect } : { $name }
exhibit-format = Format
exhibit-channel = { $rate } Hz, canal { $channel } sur { $channels }
exhibit-quality = Qualité
exhibit-measures = Rapport signal sur bruit de { $snr } dB, parole jusqu’à { $bandwidth } kHz, { $clipped } d’écrêtage
exhibit-telephone = traité comme de la parole téléphonique ({ $line })
exhibit-surroundings = Environnement
exhibit-room = Aussi réverbérant qu’une salle typique de { $seconds } s
exhibit-dry = Peu de réverbération
exhibit-background = des voix, de la musique ou un ronflement dans les pauses
exhibit-plain-noise = un bruit uniforme dans les pauses
exhibit-regions = Passages
exhibit-region-count = Délimités : { $count }, énumérés en annexe
exhibit-second-voice = Seconde voix
exhibit-second-voice-for = Environ { $seconds } s de parole semblent venir d’une autre personne.
exhibit-speech = Parole trouvée
exhibit-speech-found = { $seconds } s entre { $start } s et { $end } s, en foncé
exhibit-voice = Voix
exhibit-voiced = { $share } de parole voisée
exhibit-pitch =
    F0 médiane de { $hz } Hz, { $semitones ->
        [one] { $semitones } demi-ton
       *[other] { $semitones } demi-tons
    } { $side ->
        [below] au-dessous
       *[above] au-dessus
    } de la valeur habituelle pour ce sexe
exhibit-screening = Recherche de déguisement
exhibit-strained = forcée
exhibit-overruled = remplacée par l’avis de l’expert
exhibits-questioned = De question
exhibits-known = De comparaison
exhibits-speech = Parole (s)
exhibits-snr = RSB (dB)

population = Population de référence
population-source = Source
population-size = Taille
population-counts = { $speakers } locuteurs, { $recordings } enregistrements
population-minutes = { $minutes } minutes de parole
population-days = Jours d’enregistrement

validation = Validation
validation-how = Les locuteurs de la population ont été comparés entre eux dans les conditions du dossier, ceux de chaque essai étant exclus de la calibration. Les bonnes réponses étant connues, les essais montrent à quelle fréquence de tels rapports induisent en erreur.
validation-none = Rien n’a été calibré, car aucune paire n’a pu être comparée.
validation-allowances-stored = Les corrections de chaque calibration figurent dans le fichier findings.json.
calibration-number = calibration { $number }
calibration-mean = { $seconds } s en moyenne
calibration-weights = Poids des modèles
calibration-mixture = mélange de { $numbers }
calibration-mixture-how = Chaque essai a lui-même subi la recherche de déguisement, a été évalué avec ces calibrations, puis mélangé comme le dossier. Les voix réelles des essais sont celles de : { $shares }.
trial-counts = { $same } de même locuteur, issus de { $speakers } locuteurs ; { $different } de locuteurs différents, issus de { $pairs } paires
caption-tippett = Graphique de Tippett. Plus les courbes sont écartées, mieux les locuteurs sont distingués. Les essais de même locuteur à gauche de 0 et ceux de locuteurs différents à sa droite induisent en erreur.
caption-scores = Les scores à la base de la calibration. Un score plus élevé indique une plus grande ressemblance.
metric-cllr = Coût du logarithme du rapport de vraisemblance, Cllr (0 est parfait, 1 ne vaut pas mieux que l’absence d’information)
metric-min-cllr = Le même avec une calibration idéale et sans bornes
metric-eer = Taux d’égale erreur
metric-different = Locuteurs différents ayant un rapport supérieur à 1 ; d’au moins 10 ; d’au moins 100
metric-same = Même locuteur ayant un rapport inférieur à 1 ; d’au plus 1/10
metric-bounds = Rapports que la validation étaye
sensitivity = Sensibilité
sensitivity-how = Ce qu’aurait été chaque rapport si une circonstance avait été différente. Aucune de ces valeurs ne remplace le rapport indiqué.
sensitivity-reported = Indiqué : { $ratio }
sensitivity-population = Calibré sur une moitié des locuteurs de la population ; sur l’autre
sensitivity-methods =
    Sans correction pour l’adéquation de la population : par { $estimator ->
        [sources] l’estimateur de 2004
       *[logistic] calibration logistique
    } ; par PAV ; par calibration bigaussienne
sensitivity-speech = Sur la première moitié de la parole de question ; sur la seconde
sensitivity-refused = refusé
sensitivity-too-short = trop courte pour être divisée

chart-log-ratio = log10 du rapport de vraisemblance
chart-trials = Essais (%)
chart-tippett-same = Même locuteur, ce LR ou moins
chart-tippett-different = Locuteurs différents, ce LR ou plus
chart-this-case = Ce dossier
chart-score = Score normalisé
chart-scores-same = Scores de même locuteur
chart-scores-different = Scores de locuteurs différents
chart-time = Temps (s)

method = Méthode
method-speech-title = Parole.
method-speech = La parole est distinguée des pauses, du bruit et des tonalités par sa puissance dans la bande téléphonique. Les canaux ne sont jamais mélangés.
method-conditions-title = Conditions.
method-conditions = Les enregistrements de la population sont amenés, par simulation, à la ligne, à la salle, au bruit et à la durée de la parole de question d’un côté, et de la parole de comparaison de l’autre. Lorsque la validation mentionne une ligne par laquelle un enregistrement du dossier n’est pas passé, celui-ci y passe aussi.
method-disguise-title = Déguisement.
method-disguise = Huit déguisements sont recherchés dans chaque enregistrement, pris isolément. Pour chaque paire de voix plausible, les deux côtés de la population sont mis eux aussi dans ces voix, par simulation à moins qu’elle n’en ait de vrais enregistrements, et les rapports sont moyennés selon les probabilités de cette recherche. Lorsqu’un décalage de hauteur pourrait annuler le déguisement, plusieurs sont essayés et le meilleur score est retenu, dans le dossier comme dans chaque essai. Une personne change sa voix davantage qu’une simulation, ce dont la calibration tient compte d’après des mesures sur des émotions jouées. Le rapport moyenné est validé et borné dans son ensemble, la recherche étant appliquée à chaque essai.
method-scores-title = Scores.
method-scores = Un score mesure la ressemblance de deux voix, rapportée à la ressemblance de chacune avec celles de la population.
method-2004-title = Le rapport.
method-2004 = Il vient d’une reconstruction de l’estimateur de Künzel, Gonzalez-Rodriguez et Ortega-García (2004), que l’expert a choisi à la place de l’estimateur habituel : la densité du score parmi ceux de la personne suspectée, divisée par sa densité parmi ceux de la population. Il ne tient pas compte de l’adéquation de la population et n’a pas d’intervalle.
method-calibration-title = Calibration.
method-calibration = Une régression logistique régularisée sur les essais de la population transforme un score en rapport de vraisemblance. Chaque locuteur et chaque paire de locuteurs comptent une fois, et les paires de sexes déclarés différents ne sont pas utilisées.
method-fit-title = Adéquation.
method-fit = Deux enregistrements qui partagent une salle, une langue ou un texte absents de la population paraissent plus semblables qu’ils ne le sont. Plus ils s’éloignent de la population, plus la correction est forte, et elle ne fait que rapprocher le rapport de 1. De tels écarts ne sont pas tous décelables.
method-bounds-title = Bornes.
method-bounds = Le rapport est maintenu dans ce que la validation étaye (bornes empiriques inférieure et supérieure, Vergeer et al. 2016).
method-interval-title = L’intervalle.
method-interval = Il s’obtient en recalculant scores, calibration et bornes sans chaque huitième des locuteurs de la population (jackknife). Il ne montre que l’effet de la taille de la population. Un rapport ramené à une borne ou à 1 n’en a pas.
scale = Échelle verbale : { $name }
scale-ratio = Rapport, ou son inverse
scale-under = moins de { $ratio }
scale-or-more = { $ratio } ou plus
scale-no-support = aucun soutien

signature-covers = La signature vaut pour ce document et son annexe.
annex = Annexe : fichiers et logiciel
annex-how = Une valeur SHA-256 est l’empreinte d’un fichier. Si un fichier a toujours celle qui figure ici, il n’a pas changé depuis son examen.
annex-annotation = { $name } (les passages délimités)
annex-more-regions = et { $count } autres dans le fichier findings.json
annex-population = Elle représente tous ses enregistrements et leurs étiquettes. Les volontaires ne sont pas nommés.
annex-program = Logiciel
annex-system = Système
annex-engine = Modèle
