validity-title = Validation d’une méthode de comparaison de voix
validity-reference = Référence
validity-scope = Portée
validity-pass = Conforme
validity-fail = Non conforme
validity-passed =
    { $all ->
        [one] Les critères sont remplis
       *[other] Les critères sont remplis dans les { $all } conditions
    }
validity-failed =
    { $all ->
        [one] Les critères ne sont pas remplis
       *[other] Les critères ne sont pas remplis dans { $failed } des { $all } conditions
    }
validity-on-test = Ils ont été évalués sur un jeu de test de { $speakers } locuteurs, étrangers à la calibration faite sur { $population } autres.
validity-on-population = Ils ont été évalués par validation croisée sur les { $speakers } locuteurs de la population de référence.
validity-no-criteria = Le laboratoire n’a fixé aucun critère propre. La conformité signifie seulement que la méthode apporte de l’information.

validity-limits = Limites de cette validation
validity-limit-cases = Elle vaut pour les dossiers dont les locuteurs, la parole et les enregistrements ressemblent à ceux décrits ici. Il revient à l’expert d’en juger pour chaque dossier.
validity-limit-no-test = Faute de jeu de test distinct, elle ne montre pas comment la méthode se comporte sur des enregistrements d’une autre origine.
validity-limit-test-days = Dans le jeu de test, tout ou partie des essais de même locuteur datent d’un même jour. Les voix changent d’un jour à l’autre ; ces chiffres sont donc meilleurs qu’ils ne le seront sur des dossiers réels.
validity-limit-simulated = Le déguisement a été simulé, dans les essais comme dans la calibration. Les personnes qui déguisent leur voix sont plus difficiles à reconnaître.
validity-limit-screening = Chaque condition était connue de la méthode. La recherche de déguisement, les contrôles qui refusent un enregistrement et les voix clonées n’ont pas été testés.
validity-limit-training = Le programme ne peut pas savoir si le système a été entraîné sur l’un de ces locuteurs. Il revient au laboratoire de l’exclure.

validity-criteria = Critères
validity-criteria-how = Chaque condition doit remplir chaque critère. Le premier s’applique toujours, d’après le consensus de Morrison et al. (2021). Exactitude, pouvoir discriminant et calibration s’entendent au sens de Meuwly et al. (2017).
validity-criteria-plan = L’annexe donne l’empreinte du plan qui les a fixés, ce qui permet de le rapprocher d’un plan déposé au préalable.
validity-characteristic = Caractéristique
validity-measure = Mesure
validity-limit = Limite
validity-worst = Pire condition
validity-unmeasured = non mesuré
validity-characteristic-of =
    { $criterion ->
        [informative] Exactitude
        [cllr] Exactitude
        [cllr_upper] Exactitude
        [min_cllr] Pouvoir discriminant
        [eer] Pouvoir discriminant
        [calibration_loss] Calibration
        [group_cllr] Robustesse
       *[other] Résultats trompeurs
    }
validity-criterion =
    { $criterion ->
        [cllr_upper] Limite supérieure de l’intervalle du Cllr
        [min_cllr] Cllr avec une calibration idéale
        [eer] Taux d’égale erreur
        [calibration_loss] Cllr perdu à la calibration
        [same_below_1] Même locuteur ayant un rapport inférieur à 1
        [same_at_most_tenth] Même locuteur ayant un rapport d’au plus 1/10
        [different_above_1] Locuteurs différents ayant un rapport supérieur à 1
        [different_at_least_10] Locuteurs différents ayant un rapport d’au moins 10
        [group_cllr] Cllr le plus élevé d’un sexe ou d’un âge
       *[cllr] Cllr
    }

validity-test-set = Jeu de test
validity-cross-validation = Validation croisée
validity-method-conditions = Les enregistrements de chaque côté sont amenés, par simulation, à son déguisement, sa salle, sa ligne, son bruit et sa durée. De vrais enregistrements d’un déguisement sont utilisés lorsqu’il y en a assez.
validity-method-cross-validation = Les locuteurs de la population sont répartis en huit parts. Chaque essai est noté, calibré et borné sans les parts de ses propres locuteurs. Les scores de même locuteur subissent les corrections indiquées pour chaque condition.
validity-method-test = Chaque paire est évaluée comme un dossier, avec la calibration et les bornes de toute la population. Son score est pris tel quel, sans correction. Aucun nom de locuteur ni aucun énoncé ne figure dans les deux jeux.
validity-method-figures-title = Chiffres.
validity-method-figures = Tous portent sur les rapports tels qu’ils seraient indiqués, dans les bornes. L’intervalle du Cllr s’obtient en rééchantillonnant mille fois les locuteurs, la calibration restant fixe. Un taux de 0 signifie seulement que ces essais n’ont montré aucun cas.

validity-condition = Condition { $number }
validity-bounds = Rapports étayés
validity-missed = Non rempli
validity-miss = { $measure } : { $value }
validity-test-plotted = Jeu de test (tracé)
validity-counts = Locuteurs ; essais de même locuteur ; de locuteurs différents
validity-refused = Essais refusés, comptés comme un rapport de 1
validity-caption-entropy = Entropie croisée empirique. Les rapports informent là où la courbe pleine passe sous la courbe sans indice. Son écart à la courbe idéale est ce que perd la calibration.
validity-groups = Selon le locuteur de comparaison
validity-speakers = Locuteurs
validity-same-misleading = Même locuteur, LR inférieur à 1
validity-different-misleading = Différents, LR supérieur à 1
validity-too-few = trop peu de locuteurs
validity-age-under = moins de { $age }
validity-age-from = { $age } ou plus
validity-no-groups =
    Il n’y a pas de résultats par { $column ->
        [sex] sexe
       *[age] âge
    }, celui-ci n’ayant pas été indiqué.
chart-as-reported = Tels qu’indiqués
chart-ideal = Calibration idéale
chart-no-evidence = Sans indice
chart-prior-odds = log10 de la cote a priori
chart-cross-entropy = Entropie croisée (bits)

validity-plan = Plan
validity-sources = Sources
