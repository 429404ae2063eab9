side-questioned = l’enregistrement de question
side-known = le matériel de comparaison
side-named =
    { $name ->
        [suspect] Le matériel de comparaison
       *[other] { $name }
    }

refusal-no-speech = aucune parole n’a été trouvée dans { $side }
refusal-short = { $side } contient { $seconds } s de parole, alors qu’il en faut { $needed } s
refusal-short-sessions = { $side } contient { $seconds } s de parole, alors qu’il en faut { $needed } s d’une même session
refusal-noise = { $side } a un rapport signal sur bruit de { $snr } dB, alors qu’il faut { $needed } dB
refusal-in-population = la parole de « { $name } » figure aussi dans la population
refusal-label =
    { $side } a pour { $column ->
        [sex] sexe
       *[language] langue
    } « { $value } », valeur rare ou absente dans la population ({ $values })
refusal-languages = l’enregistrement de question a pour langue « { $questioned } » et le matériel de comparaison « { $known } »
refusal-same-speech = la parole de question figure aussi dans l’enregistrement de comparaison « { $name } »
refusal-second-voice = « { $name } » contient une seconde voix pendant environ { $seconds } s
refusal-two-voices = « { $name } » contient deux voix, et la principale parle trop peu
refusal-few-speakers = la population compte { $speakers } locuteurs, alors qu’il en faut { $needed }
refusal-few-usable = la population compte { $speakers } locuteurs, dont { $usable } avec 6 s de parole, alors qu’il en faut { $needed }
refusal-disguised = { $side } semble contenir une voix déguisée ({ $voice }), et la population n’a pas de son à déguiser
refusal-room = { $side } est réverbéré, et la population n’a pas de son à placer dans une salle
refusal-atypical = les voix ou les enregistrements ne ressemblent à aucun de ceux de la population

remedy-check-file = vérifier le fichier, son canal et le passage choisi
remedy-longer = fournir un enregistrement plus long
remedy-quieter = choisir un passage moins bruyant ou un autre enregistrement
remedy-filter-speaker = retirer ce locuteur de la population
remedy-label =
    choisir une population de { $column ->
        [sex] ce sexe
       *[language] cette langue
    }, avec la même graphie
remedy-language = enregistrer la personne suspectée dans la langue de l’enregistrement de question
remedy-other-utterances = comparer des énoncés différents
remedy-mark-speaker = délimiter les passages du locuteur ou, après écoute, passer outre à la détection d’une seconde voix
remedy-add-speakers = ajouter des locuteurs, si possible avec deux enregistrements de jours différents chacun
remedy-population-disguise = choisir une population dont les enregistrements peuvent être déguisés de même
remedy-population-room = choisir une population dont les enregistrements peuvent être placés dans une telle salle
remedy-population-alike = choisir une population de même sexe, de même langue et de même type d’enregistrement

note-excluded =
    { $seconds } s de { $sound ->
        [crowd] voix simultanées
        [repeat] répétitions de parole antérieure
       *[music] musique ou d’autres sons
    } ont été écartées, à { $places }{ $more ->
        [0] {""}
        [one] {" "}et à 1 autre endroit
       *[other] {" "}et à { $more } autres endroits
    }
note-other-voice = environ { $seconds } s de parole ont été écartées, comme venant d’une autre personne ou d’un changement de voix ; le résultat vaut pour la voix représentée, et l’autre peut être comparée en délimitant ses passages
note-copy = { $name } a été écarté, car c’est une copie de { $original }.
note-scrap = { $name } a été écarté, car il contient trop peu de parole.
note-population-left-out =
    { $count ->
        [one] { $count } enregistrement ou locuteur a été écarté, comme copie ou faute de parole normale.
       *[other] { $count } enregistrements ou locuteurs ont été écartés, comme copies ou faute de parole normale.
    }
note-population-doubles =
    { $count ->
        [one] { $count } fichier sans locuteur indiqué a la voix d’un autre fichier et est attribué à son locuteur.
       *[other] { $count } fichiers sans locuteur indiqué ont la voix d’un autre fichier et sont attribués à son locuteur.
    }

caution-longer = { $name } contient { $seconds } s de parole, et les enregistrements correspondants de la population environ { $most } s. La validation porte sur cette durée plus courte.
caution-surroundings = { $name } présente une réverbération ou un fond sonore qui ne peuvent pas être appliqués à la population générique.
caution-more =
    { $count ->
        [one] Il y a { $count } autre écart de ce type.
       *[other] Il y a { $count } autres écarts de ce type.
    }

days-several =
    { $count ->
        [one] { $count } locuteur est comparé à lui-même
       *[other] { $count } locuteurs sont comparés à eux-mêmes
    } d’une session à l’autre.
days-one =
    { $count ->
        [one] { $count } locuteur n’a pas deux sessions différentes et est tenu pour enregistré
       *[other] { $count } locuteurs n’ont pas deux sessions différentes et sont tenus pour enregistrés
    } en un seul jour. Pour un dossier qui s’étend sur plusieurs jours, { $trials ->
        [apart] de tels locuteurs ne servent qu’aux essais entre locuteurs différents.
       *[lowered] les scores de même locuteur sont abaissés et dispersés selon la variation d’un jour à l’autre mesurée sur d’autres locuteurs.
    }

allowance-one-session = Les deux côtés déclarent la même session ; la variation d’un jour à l’autre n’est donc pas corrigée.
allowance-days = Les scores d’un même locuteur le même jour sont abaissés et dispersés selon la variation d’un jour à l’autre.
allowance-real-voice = Chaque essai de même locuteur est, à { $percent } %, abaissé et dispersé comme le ferait un changement réel de voix.
allowance-unknown-change = Le rapport est mélangé à un rapport de 1, à hauteur de { $percent } %, pour le cas d’un changement de voix sans équivalent mesuré.

setting-simulated = déguisement simulé « { $voice } »
setting-extreme = déguisement simulé « { $voice } » à son extrême
setting-real = déguisement réel « { $voice } »
setting-room = salle simulée de { $seconds } s de réverbération
setting-line = ligne simulée ({ $line })
setting-no-line = sans ligne
setting-noise = bruit à { $snr } dB sous la parole
setting-background = fond sonore de l’enregistrement à { $snr } dB sous la parole
setting-no-noise = sans bruit ajouté
setting-speech = environ { $seconds } s de parole
setting-all-speech = toute la parole
setting-second-line = { $setting } ; et aussi à travers une ligne simulée ({ $line })
setting-counterpart = { $setting } ; et aussi avec le déguisement simulé de l’autre côté
setting-embeddings = vecteurs de locuteur tels que fournis
