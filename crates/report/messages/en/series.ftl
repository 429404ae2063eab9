### Several recordings of one person: a series of calls, and a suspect's recordings that differ.

series = The recordings taken together
series-pair = { $calls }, taken as one speaker, compared with { $suspect }
series-foremost = The { $count } highest ratios are shown here, and the others under “The recordings taken together”. Among many pairs, some high ratios are to be expected between different speakers.
series-limit = Both propositions take it as given that one person spoke all the questioned recordings of a series. The ratio is no evidence of that, and does not hold without it.
series-limit-partial = Recordings that could not be weighed, or that repeat another, were left out.
series-no-product-title = The ratios of single recordings must not be multiplied.
series-no-product = They are not independent: a person who happens to sound like the suspect does so in every recording, and all were compared with the same known speech. A product would count that one likeness several times.
series-singles = They are given under “Result in detail” only to show what each recording contributes.
series-how = The recordings' scores were averaged, each by how much its conditions and its voice can show. The speakers of the population were put through the same series, in the same conditions and disguises, and averaged in the same way. The ratio is calibrated and validated on those trials, with the allowances of the single recordings.
series-used = Recordings used
series-left-out = Left out
series-fit = The ratio allows for a { $chance } chance that the population does not fit these recordings.
series-discord = the recordings contradict each other: "{ $supporting }" clearly points to the suspect, and "{ $opposing }" clearly to someone else
series-discord-remedy = they may be of different people, so report each recording by itself
strays-left-out = Left out, as another voice than that of the suspect's other recordings: { $names }.
strays-kept = The voice in { $others } is unlike that in { $names }. All were used as the suspect's, and the result does not hold if one is another person's.
strays-refusal = the suspect's recordings seem to be of different people: { $names } against { $others }
strays-remedy = take out what is not the suspect's, or overrule the check after listening
