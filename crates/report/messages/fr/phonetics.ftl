phonetics = Profil phonétique
phonetics-what = Ces mesures automatiques décrivent les voix. F0 est la fréquence fondamentale, c’est-à-dire la hauteur de la voix. Les formants F1 à F4 sont les résonances du pharynx et de la bouche, moyennées sur les voyelles.
phonetics-apart = Rien de cela n’est un indice supplémentaire, et rien ne doit être multiplié par le rapport de vraisemblance. La comparaison automatique repose sur le même son, qui serait compté deux fois. Ces chiffres n’ont pas été validés comme indice de l’identité du locuteur.
phonetics-f0 = F0 médiane (Hz)
phonetics-f0-range = Étendue de F0 (demi-tons)
phonetics-measured = { $name } ; { $seconds } s de parole
phonetics-speakers = { $speakers } locuteurs
phonetics-table = L’étendue de F0 est l’écart interquartile. Un tiret signifie qu’il y avait trop peu à mesurer.
phonetics-shares = Sous chaque valeur figure la part des locuteurs de la population dont la valeur est plus basse. La ligne de la population donne la médiane et les 80 % centraux de ses locuteurs, tels qu’ils ont été enregistrés et avec leur voix normale.
phonetics-no-population = La population a trop peu de son pour être mesurée.
phonetics-spectrum = Le spectre moyen à long terme, la moyenne de 0,5 à 3 kHz valant 0 dB. Il dépend toujours du microphone, en plus de la voix.
phonetics-spectrum-marked = Il n’est pas fiable pour :
phonetics-frequency = Fréquence (kHz)
phonetics-level = Niveau (dB)
phonetics-median = Population : médiane
phonetics-middle = Population : 80 % centraux
phonetics-marked = Une valeur suivie d’une lettre n’est pas fiable. Il ne faut en tirer ni une ressemblance ni une différence.
phonetics-caveat = { $caveat ->
    [line] Une ligne téléphonique coupe les fréquences les plus basses et les plus hautes, et déplace ainsi les formants.
    [noise] Le bruit masque les parties les plus faibles de la parole.
    [room] La réverbération de la pièce brouille la parole.
    [disguise] La voix est ou peut être déguisée, ce qui peut modifier chaque mesure.
   *[short] Il y a si peu de parole que la valeur dépend des mots prononcés.
}
