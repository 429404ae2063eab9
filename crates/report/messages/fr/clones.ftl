stock-a-person = Il s’agit d’une personne qui parle avec ses propres organes vocaux, non d’une machine.
stock-clone = Dans l’enregistrement de question, une machine a imité la voix de la personne suspectée.
proposition-clone = Clone
verbal-clone = { $grade } à la proposition du clone
clone-question = La première proposition a été évaluée face à chacune des deux autres, et le rapport le plus bas fait la conclusion.
clone-lower-of = C’est le plus bas de deux rapports : { $person } face à une autre personne et { $clone } face à un clone.
clone-limit-covered = Le rapport face à un clone ne couvre que ces générateurs : { $generators }. Le clone d’un autre peut passer pour de la parole réelle.
clone-limit-unseen = Lorsque l’un d’eux était écarté des essais, jusqu’à { $share } de ses clones ont obtenu un rapport de 10 ou plus.
clone-limit-too-few = La population contient des clones de trop peu de locuteurs ({ $speakers }) pour l’évaluer.
clone-guard =
    { $guard ->
        [pauses] Les pauses suffisent à distinguer les clones de la population de sa parole réelle : ils ont donc été enregistrés autrement. Le rapport face à un clone est fixé à 1.
        [indistinct] À travers une même chaîne d’enregistrement, les clones de la population ne se distinguent pas nettement de sa parole réelle. Le rapport face à un clone est fixé à 1.
        [unchecked] Les vecteurs de locuteur n’ont pas de pauses à vérifier : les clones pourraient ne différer de la parole réelle que par l’enregistrement.
       *[passed] Les pauses seules ne distinguent pas les clones de la parole réelle.
    }

refusal-no-clones = une machine a pu imiter la personne suspectée, et la population contient des clones de { $speakers } locuteurs alors qu’il en faut { $needed }
remedy-add-clones = faire cloner autant de volontaires, avec leur consentement, et ajouter les clones à la population avec la condition « clone »
refusal-known-clone = l’enregistrement de comparaison « { $name } » est désigné comme un clone
remedy-own-speech = ne fournir que la parole de la personne suspectée elle-même
note-unknown-condition = Enregistrements écartés parce que leur condition n’est ni une voix normale, ni un déguisement connu, ni un clone : { $count }.

clones = Le rapport face à un clone
clone-how = Des machines ont imité { $speakers } locuteurs de la population. À partir de ces clones et de la parole réelle, un score d’authenticité a été appris, puis joint au score de locuteur. La parole réelle et les clones ont ensuite été comparés aux enregistrements de chaque locuteur, sans que celui-ci entre dans l’apprentissage. Le rapport ne va pas au-delà de ce que ces essais étayent.
clone-against-person = Face à une autre personne
clone-against-clone = Face à un clone
clone-beside = Les conditions sont celles de la calibration { $number }.
clone-chain = La parole réelle, les clones et l’enregistrement de question ont été ramenés à une même bande et à un même niveau, avec un bruit au plus { $decibels } dB sous la parole.
clone-generator = Générateur
clone-speakers = Locuteurs
clone-at-least-10 = Clones obtenant 10 ou plus
clone-by-speaker = Score de locuteur
clone-by-realness = Authenticité
clone-by-pauses = Pauses
clone-unseen = Sans ce générateur
clone-trials = { $real } de parole réelle, de { $speakers } locuteurs ; { $clones } de clones, de { $cloned } locuteurs
clone-weights = Poids
clone-weights-own = Authenticité { $realness } ; score de locuteur { $speaker }
clone-detector = Détecteur du laboratoire
clone-detector-weight = Poids { $weight }
clone-tippett = Courbes de Tippett. Les clones tiennent ici la place des locuteurs différents.
clone-misleading = Clones obtenant un rapport supérieur à 1 ; de 10 ou plus
clone-no-criteria = Les clones de la population font exception : leurs essais figurent pour chaque condition et ne sont soumis à aucun critère.
