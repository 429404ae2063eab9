### Several recordings of one person: a series of calls, and a suspect's recordings that differ.

series = Les enregistrements pris ensemble
series-pair = { $calls }, attribués à un seul locuteur, comparés à { $suspect }
series-foremost = Les { $count } rapports les plus élevés figurent ici, les autres sous « Les enregistrements pris ensemble ». Parmi de nombreuses paires, il faut s’attendre à quelques rapports élevés entre locuteurs différents.
series-limit = Les deux propositions tiennent pour acquis qu’une seule personne parle dans tous les enregistrements de question d’une série. Le rapport ne le prouve pas, et ne vaut qu’à cette condition.
series-limit-partial = Les enregistrements qui n’ont pu être évalués, ou qui en répètent un autre, ont été écartés.
series-no-product-title = Les rapports des enregistrements isolés ne doivent pas être multipliés.
series-no-product = Ils ne sont pas indépendants : une personne dont la voix ressemble par hasard à celle du suspect lui ressemble dans chaque enregistrement, et tous ont été comparés à la même parole de comparaison. Un produit compterait plusieurs fois cette seule ressemblance.
series-singles = Ils ne figurent sous « Résultat détaillé » que pour montrer l’apport de chaque enregistrement.
series-how = Les scores des enregistrements ont été moyennés, chacun selon ce que ses conditions et sa voix peuvent montrer. Les locuteurs de la population ont été soumis à la même série, dans les mêmes conditions et déguisements, et moyennés de même. Le rapport est calibré et validé sur ces essais, avec les corrections des enregistrements isolés.
series-used = Enregistrements utilisés
series-left-out = Écartés
series-fit = Le rapport tient compte d’une probabilité de { $chance } que la population ne convienne pas à ces enregistrements.
series-discord = les enregistrements se contredisent : « { $supporting } » désigne nettement le suspect, et « { $opposing } » nettement une autre personne
series-discord-remedy = ils peuvent provenir de personnes différentes, il faut donc évaluer chacun séparément
strays-left-out = Écarté, la voix différant de celle des autres enregistrements du suspect : { $names }.
strays-kept = La voix de { $others } diffère de celle de { $names }. Tous ont été attribués au suspect, et le résultat ne vaut pas si l’un provient d’une autre personne.
strays-refusal = les enregistrements du suspect semblent provenir de personnes différentes : { $names } contre { $others }
strays-remedy = retirer ce qui ne provient pas du suspect ou, après écoute, passer outre à ce contrôle
