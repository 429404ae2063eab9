### Several recordings of one person: a series of calls, and a suspect's recordings that differ.

series = Las grabaciones en conjunto
series-pair = { $calls }, tomadas como de un solo hablante, frente a { $suspect }
series-foremost = Aquí figuran las { $count } razones más altas, y las demás en «Las grabaciones en conjunto». Entre muchos pares cabe esperar algunas razones altas entre hablantes distintos.
series-limit = Ambas proposiciones dan por supuesto que una sola persona habló en todas las grabaciones dubitadas de una serie. La razón no lo demuestra, y solo vale bajo ese supuesto.
series-limit-partial = Se omitieron las grabaciones que no pudieron valorarse o que repiten otra.
series-no-product-title = Las razones de las grabaciones individuales no deben multiplicarse.
series-no-product = No son independientes: quien por azar suena como el sospechoso lo hace en todas las grabaciones, y todas se compararon con la misma habla indubitada. Un producto contaría varias veces ese único parecido.
series-singles = Figuran en «Resultado detallado» solo para mostrar lo que aporta cada grabación.
series-how = Se promediaron las puntuaciones de las grabaciones, cada una según lo que sus condiciones y su voz pueden mostrar. Los hablantes de la población pasaron por la misma serie, con las mismas condiciones y disimulos, y se promediaron igual. La razón se calibra y valida con esos ensayos, con las correcciones de las grabaciones individuales.
series-used = Grabaciones utilizadas
series-left-out = Omitidas
series-fit = La razón tiene en cuenta una probabilidad del { $chance } de que la población no se ajuste a estas grabaciones.
series-discord = las grabaciones se contradicen: «{ $supporting }» apunta claramente al sospechoso, y «{ $opposing }» claramente a otra persona
series-discord-remedy = pueden ser de personas distintas, por lo que debe valorarse cada grabación por separado
strays-left-out = Se omite, por tener otra voz que las demás grabaciones del sospechoso: { $names }.
strays-kept = La voz de { $others } difiere de la de { $names }. Todas se tomaron como del sospechoso, y el resultado no vale si alguna es de otra persona.
strays-refusal = las grabaciones del sospechoso parecen ser de personas distintas: { $names } frente a { $others }
strays-remedy = retirar lo que no sea del sospechoso o, tras la escucha, desestimar la comprobación
