language-code = fr

number-decimal-mark = ,
number-group-mark = {"\u202F"}
number-grouped-from = 4
number-percent = { $number }{"\u202F"}%
from-to = de { $low } à { $high }
span = { $start }–{ $end } s
page-of = Page { $page } sur { $pages }

list-item = { $item }
joined = { $first } ; { $second }
in-english = { $text } [texte original en anglais]

reference = Référence du dossier
examiner = Expert
reviewer = Vérifié par
date = Date
notes = Remarques
signature = Signature
signature-place-date = Lieu et date

ratio = Rapport de vraisemblance
ratio-short = LR
interval = Intervalle à 95 %
in-words = En mots
recording = Enregistrement
questioned-recording = Enregistrement de question
suspect = Personne suspectée
questioned-side = Côté question
known-side = Côté comparaison
handling = Traitement
trials = Essais
allowances = Corrections
calibration = Calibration
voice =
    { $voice ->
        [none] aucun
        [high] voix aiguë
        [low] voix grave
        [nose] nez pincé
        [old] voix vieillie
        [young] voix rajeunie
        [whisper] chuchotement
        [changer-up] modificateur, plus aigu
        [changer-down] modificateur, plus grave
       *[other] { $voice }
    }
sex =
    { $sex ->
        [m] masculin
        [f] féminin
       *[other] { $sex }
    }
label =
    { $column ->
        [speaker] Locuteur
        [session] Session
        [sex] Sexe
        [age] Âge
        [language] Langue
        [device] Appareil
        [description] Description
        [condition] Condition
        [label] Annoté comme
        [tier] Piste
        [f0_floor] F0 minimale (Hz)
        [f0_ceiling] F0 maximale (Hz)
       *[other] { $column }
    }

stock-same = La personne qui parle dans l’enregistrement de question est la personne suspectée.
stock-different = La personne qui parle dans l’enregistrement de question est une autre personne de la population de référence.
stock-weak = soutien faible
stock-moderate = soutien modéré
stock-moderately-strong = soutien modérément fort
stock-strong = soutien fort
stock-very-strong = soutien très fort
stock-extremely-strong = soutien extrêmement fort
stock-suspect = personne suspectée
stock-generic = population générique
stock-generic-description = Quarante adultes qui lisent chez eux des livres audio en anglais, tirés de LibriSpeech test-clean (Panayotov et al. 2015, CC BY 4.0). Chaque chapitre compte pour une session.
stock-as-given = telle que fournie
stock-some-left-out = certains locuteurs ont été exclus
stock-not-given = non indiqué
