stock-a-person = Se trata de una persona que usa sus propios órganos fonadores, no de una máquina.
stock-clone = En la grabación dubitada, una máquina imitó la voz de la persona sospechosa.
proposition-clone = Clon
verbal-clone = { $grade } a la proposición del clon
clone-question = La primera proposición se valoró frente a cada una de las otras, y la conclusión es la razón más baja.
clone-lower-of = Es la más baja de dos razones: { $person } frente a otra persona y { $clone } frente a un clon.
clone-limit-covered = La razón frente a un clon solo cubre estos generadores: { $generators }. El clon de otro puede pasar por habla real.
clone-limit-unseen = Al excluir uno de ellos de los ensayos, hasta el { $share } de sus clones obtuvo una razón de 10 o más.
clone-limit-too-few = La población tiene clones de muy pocos hablantes ({ $speakers }) para valorarlo.
clone-guard =
    { $guard ->
        [pauses] Las pausas bastan para distinguir los clones de la población de su habla real, por lo que se grabaron de forma distinta. La razón frente a un clon se fija en 1.
        [indistinct] Con una misma cadena de grabación, los clones de la población no se distinguen claramente de su habla real. La razón frente a un clon se fija en 1.
        [unchecked] Los vectores de hablante no tienen pausas que comprobar, así que los clones podrían diferir del habla real solo en cómo se grabaron.
       *[passed] Las pausas por sí solas no distinguen los clones del habla real.
    }

refusal-no-clones = una máquina pudo imitar a la persona sospechosa, y la población tiene clones de { $speakers } hablantes cuando se necesitan { $needed }
remedy-add-clones = clonar a ese número de voluntarios, con su consentimiento, y añadir los clones a la población con la condición «clone»
refusal-known-clone = la grabación indubitada «{ $name }» figura como clon
remedy-own-speech = aportar solo habla propia de la persona sospechosa
note-unknown-condition = Grabaciones excluidas porque su condición no es voz normal, disimulo conocido ni clon: { $count }.

clones = La razón frente a un clon
clone-how = Unas máquinas imitaron a { $speakers } hablantes de la población. De esos clones y del habla real se aprendió una puntuación de cuán real suena una grabación, que se unió a la puntuación de hablante. Después se compararon el habla real y los clones con las grabaciones de cada hablante, sin que este interviniera en lo aprendido. La razón no va más allá de lo que respaldan esos ensayos.
clone-against-person = Frente a otra persona
clone-against-clone = Frente a un clon
clone-beside = Las condiciones son las de la calibración { $number }.
clone-chain = El habla real, los clones y la grabación dubitada se llevaron a una misma banda y un mismo nivel, con ruido como mucho { $decibels } dB por debajo del habla.
clone-generator = Generador
clone-speakers = Hablantes
clone-at-least-10 = Clones con 10 o más
clone-by-speaker = Puntuación de hablante
clone-by-realness = Autenticidad
clone-by-pauses = Pausas
clone-unseen = Sin este generador
clone-trials = { $real } de habla real, de { $speakers } hablantes; { $clones } de clones, de { $cloned } hablantes
clone-weights = Pesos
clone-weights-own = Autenticidad { $realness }; puntuación de hablante { $speaker }
clone-detector = Detector del laboratorio
clone-detector-weight = Peso { $weight }
clone-tippett = Gráfico de Tippett. Aquí los clones ocupan el lugar de los hablantes distintos.
clone-misleading = Clones con una razón mayor que 1; de 10 o más
clone-no-criteria = La excepción son los clones de la población: sus ensayos figuran en cada condición y no se someten a ningún criterio.
