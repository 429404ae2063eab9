report-title = Comparación forense de voces

question = Cuestión planteada
question-asked = Las grabaciones se han valorado bajo dos proposiciones. Una población de referencia de { $speakers } hablantes representa a las demás personas que podrían haber hablado.
proposition-same = Mismo hablante
proposition-different = Distinto hablante

conclusion = Conclusión
pair = { $questioned }, comparada con: { $suspect }
ratio-is = Razón de verosimilitud { $ratio }
mark-screening = solo para cribado
mark-bounded = limitada a la cota
refused = No se puede dar una razón de verosimilitud
refused-reason = Motivo: { $reason }.
refused-remedy = Solución: { $remedy }.

statement-times = Los resultados son unas { $times } veces más probables si es cierto lo siguiente:
statement-than = que si es cierto lo siguiente:
statement-even = Los resultados son aproximadamente igual de probables si es cierto lo siguiente:
statement-as = que si es cierto lo siguiente:

statement-in-words = En palabras:
verbal-same = { $grade } a la proposición de mismo hablante
verbal-different = { $grade } a la proposición de distinto hablante
verbal-neither = ninguna proposición recibe más apoyo que la otra
conclusion-not-probability = Una razón de verosimilitud expresa solo el peso de esta prueba. No es la probabilidad de que hablara la persona sospechosa, que depende también de todas las demás pruebas.

pairs-compared = Pares comparados: { $pairs }. Pares para los que no se puede dar una razón: { $refused }.
pairs-foremost = Aquí figuran las { $count } razones más altas, y las demás en «Resultado detallado». Entre muchos pares cabe esperar algunas razones altas entre hablantes distintos.
pairs-reading = Una razón de 20 significa que los resultados son 20 veces más probables si es cierta la proposición de mismo hablante que si lo es la de distinto hablante. Una razón de 1/20 significa lo contrario.

limits = Límites de esta conclusión
limit-screening-title = Solo para cribado.
limit-screening = La población es la genérica, de lectores en inglés. No se eligió para este caso, por lo que el resultado puede orientar una investigación, pero no debería servir de prueba.
limit-bounded-title = Limitada a la cota.
limit-bounded = El cálculo dio una razón más fuerte de la que pueden respaldar los ensayos con esta población. Se indica el valor más extremo que sí respaldan.
limit-poor-fit = Puede que la población no se ajuste a estas grabaciones. El cálculo lo tiene en cuenta, lo que solo puede atenuar la razón.
limit-simulated = Una voz está o puede estar disimulada. El método se ensayó para ello con disimulo simulado, no con personas que disimulan su voz.
limit-unweighed = Un posible disimulo no se pudo valorar y no cuenta a favor de ninguna proposición.
limit-share = Pares afectados: { $count }.
limit-one-day = Algunos o todos los hablantes de la población se grabaron en un solo día. El cambio de una voz entre días se midió en otros hablantes.
limit-2004 = El perito eligió un cálculo más antiguo, que no tiene en cuenta que la población pueda ajustarse mal.
limit-embeddings = Solo se aportaron vectores de hablante. No se comprobó la duración, la calidad, el disimulo ni el número de hablantes de las grabaciones, y la población no se llevó a sus condiciones.
limit-handled = Parte del material se reparó o se excluyó, como se detalla en «Grabaciones».
limit-both-screened = Se buscaron indicios de disimulo en ambas voces.
limit-questioned-screened = Se buscaron indicios de disimulo en la voz dubitada.
limit-questioned-set = El perito fijó el disimulo de la voz dubitada en «{ $voice }».
limit-known-screened = Se buscaron indicios de disimulo en la voz indubitada.
limit-known-set = El perito fijó el disimulo de la voz indubitada en «{ $voice }».
limit-disguise-missed = Un disimulo no detectado o una emoción intensa pueden hacer que el verdadero hablante parezca otra persona.
limit-second-voice = Se buscó una segunda voz en cada grabación. Puede pasar inadvertida si habla poco o se parece mucho a la primera.
limit-one-speaker = El perito determinó que en cada grabación hay un solo hablante y desestimó la detección de una segunda voz.
limit-second-voice-found = La detección sí encuentra una segunda voz en { $name }, que se usó tal como la aportó el perito.
limit-clone = Una voz clonada o convertida no se detecta, y señalaría a la persona imitada.
limit-casework = El método no se ha validado con casos reales ni con disimulo humano deliberado.
